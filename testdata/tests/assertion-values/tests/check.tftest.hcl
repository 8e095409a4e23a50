run "check_as_value" {
  command = plan
  assert {
    condition     = check.fine != null
    error_message = "The condition is false."
  }
}
