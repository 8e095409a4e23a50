run "unknown_check" {
  command = plan
  variables {
    mode = "late"
  }
  expect_failures = [check.late]
}
