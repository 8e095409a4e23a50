mock_provider "random" {}

run "mocked" {
  assert {
    condition     = length(module.child.result) == 8
    error_message = "The condition is false."
  }
}
