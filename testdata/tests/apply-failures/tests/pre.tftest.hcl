run "fails_late" {
  variables {
    mode = "pre"
  }
  expect_failures = [terraform_data.second]
}

run "first_was_kept" {
  command = plan
  variables {
    mode = "pre"
  }
  expect_failures = [terraform_data.second]
  assert {
    condition     = terraform_data.first.output == "pre"
    error_message = "The condition is false."
  }
}
