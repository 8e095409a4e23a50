run "missing" {
  expect_failures = [var.a]
  assert {
    condition     = output.a == 1
    error_message = "The condition is false."
  }
}

run "has_state" {
  command = plan
  assert {
    condition     = terraform_data.uses_a.output == 1
    error_message = "The condition is false."
  }
}
