run "blocked" {
  command = plan
  variables {
    a = 0
  }
  expect_failures = [var.a]
  assert {
    condition     = local.twice == 0
    error_message = "The condition is false."
  }
}
