run "other_is_unexpected" {
  command = plan
  variables {
    a = 0
    b = 0
  }
  expect_failures = [var.a]
}
