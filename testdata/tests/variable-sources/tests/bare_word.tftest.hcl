run "undeclared_text_is_parsed" {
  command = plan
  assert {
    condition     = var.word == "bare"
    error_message = "The condition is false."
  }
}
