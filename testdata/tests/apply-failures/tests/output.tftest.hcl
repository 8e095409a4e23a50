run "fails_late" {
  variables {
    mode = "output"
  }
  expect_failures = [output.late]
}
