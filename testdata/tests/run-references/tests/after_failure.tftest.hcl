run "fails" {
  assert {
    condition     = output.input == "b"
    error_message = "The condition is false."
  }
}

run "has_its_outputs" {
  command = plan
  assert {
    condition     = run.fails.input == "a"
    error_message = "The condition is false."
  }
}
