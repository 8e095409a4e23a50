run "fails_late" {
  variables {
    mode = "post"
  }
  expect_failures = [terraform_data.first]
  assert {
    condition     = terraform_data.first.output == "post"
    error_message = "The condition is false."
  }
}

run "recovers" {
  assert {
    condition     = output.late == ""
    error_message = "The condition is false."
  }
}
