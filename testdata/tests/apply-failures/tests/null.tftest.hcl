run "null_breaks_the_condition" {
  command = plan
  variables {
    size = null
  }
  expect_failures = [var.size]
}
