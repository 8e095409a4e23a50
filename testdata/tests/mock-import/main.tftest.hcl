mock_provider "random" {}

run "overridden" {
  command = plan
  override_resource {
    target = random_integer.this
    values = { result = 4 }
  }
  assert {
    condition     = random_integer.this.result == 4
    error_message = "The condition is false."
  }
}

run "mocks_cannot_import" {
  command = plan
}
