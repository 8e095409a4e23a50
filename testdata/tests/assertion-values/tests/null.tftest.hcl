run "null_condition" {
  command = plan
  assert {
    condition     = local.word == "x" ? true : null
    error_message = "The condition is false."
  }
}
