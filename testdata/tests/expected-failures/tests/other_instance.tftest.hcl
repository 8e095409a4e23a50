run "other_is_unexpected" {
  command = plan
  variables {
    mode = "all"
  }
  expect_failures = [terraform_data.many[0]]
}
