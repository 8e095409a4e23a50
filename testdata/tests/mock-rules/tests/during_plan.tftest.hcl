mock_provider "random" {
  override_during = plan
  mock_resource "random_string" { defaults = { result = "planned" } }
}

mock_provider "tls" {}

run "with_defaults" {
  command = plan
  assert {
    condition     = output.result == "planned"
    error_message = "The condition is false."
  }
}

run "applied" {
  assert {
    condition     = terraform_data.copy.output == "planned" && length(random_string.one.id) == 8
    error_message = "The condition is false."
  }
}

run "without_defaults" {
  command   = plan
  state_key = "other"
  assert {
    condition     = random_integer.many["a"].result == 0
    error_message = "The condition is false."
  }
}
