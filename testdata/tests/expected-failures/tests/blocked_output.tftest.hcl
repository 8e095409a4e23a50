run "blocked_output" {
  command = plan
  variables {
    a = 0
  }
  expect_failures = [var.a]
  assert {
    condition     = output.a == null
    error_message = "The condition is false."
  }
}
