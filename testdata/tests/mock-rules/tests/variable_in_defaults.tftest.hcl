variables {
  word = "x"
}

mock_provider "random" {
  mock_resource "random_string" { defaults = { result = var.word } }
}

mock_provider "tls" {}

run "first" {
  assert {
    condition     = output.result == "x"
    error_message = "The condition is false."
  }
}
