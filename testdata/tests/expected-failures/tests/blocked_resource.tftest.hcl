run "blocked" {
  command = plan
  variables {
    a = 0
  }
  expect_failures = [var.a]
  assert {
    condition     = terraform_data.uses_a.input == 0
    error_message = "The condition is false."
  }
}
