run "listed_twice" {
  command = plan
  variables {
    size = 9
  }
  expect_failures = [var.size, var.size]
}
