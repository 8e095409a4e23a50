run "first" {}

run "second" {
  command = plan
  assert {
    condition     = run.first.nothing == null && output.nothing == null && run.first.list == tolist(["a"])
    error_message = "The condition is false."
  }
}

run "third" {
  command = plan
  variables {
    input = run.first.absent
  }
}
