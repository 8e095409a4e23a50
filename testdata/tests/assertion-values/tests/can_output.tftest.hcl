run "can_does_not_hide_an_output" {
  command = plan
  assert {
    condition     = !can(output.nothing)
    error_message = "The condition is false."
  }
}
