run "first" {
  assert {
    condition     = run.first.input == "a"
    error_message = "The condition is false."
  }
}
