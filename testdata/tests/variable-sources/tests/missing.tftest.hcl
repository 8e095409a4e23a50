run "undeclared_in_assertion" {
  command = plan
  assert {
    condition     = var.nothing == 1
    error_message = "The condition is false."
  }
}
