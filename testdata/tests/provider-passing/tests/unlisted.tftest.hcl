mock_provider "random" {}

mock_provider "random" { alias = "other" }

run "default_is_not_passed" {
  providers = { random.other = random.other }
  assert {
    condition     = length(random_string.one.result) == 3
    error_message = "The condition is false."
  }
}
