run "first" {
  assert {
    condition     = issensitive(output.secret) && output.secret == "hidden"
    error_message = "The condition is false."
  }
}

run "still_marked" {
  command = plan
  assert {
    condition     = issensitive(run.first.secret)
    error_message = "The condition is false."
  }
}

run "passed_on" {
  command = plan
  variables {
    input = run.first.secret
  }
}
