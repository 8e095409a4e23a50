mock_provider "tls" {}

override_resource {
  target = random_string.one
  values = { result = "given" }
}

override_resource {
  target = terraform_data.copy
  values = { output = "other" }
}

override_resource {
  target = random_pet.nowhere
}

run "only_the_target" {
  assert {
    condition     = output.result == "given" && length(random_string.one.id) == 8 && random_integer.many["a"].result >= 5 && terraform_data.copy.output == "other"
    error_message = "The condition is false."
  }
}
