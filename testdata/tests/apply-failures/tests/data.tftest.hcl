run "sound" {
  command = plan
}

run "expected" {
  command = plan
  variables {
    mode = "data"
  }
  expect_failures = [check.state]
}

run "expected_in_apply" {
  variables {
    mode = "data"
  }
  expect_failures = [check.state]
}

run "unexpected" {
  command = plan
  variables {
    mode = "data"
  }
}
