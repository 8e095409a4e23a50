run "child_variable" {
  command = plan
  variables {
    mode = "child"
  }
  expect_failures = [var.mode]
}
