run "first" {
  command = plan
}

run "compares" {
  command = plan
  assert {
    condition     = run.first.id == "x"
    error_message = "The condition is false."
  }
}
