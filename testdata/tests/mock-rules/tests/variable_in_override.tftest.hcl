variables {
  word = "x"
}

mock_provider "tls" {}

override_resource {
  target = random_string.one
  values = { result = var.word }
}

run "first" {
  assert {
    condition     = output.result == "x"
    error_message = "The condition is false."
  }
}
