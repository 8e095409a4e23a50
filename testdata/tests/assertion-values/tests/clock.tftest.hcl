run "clock_in_plan" {
  command = plan
  assert {
    condition     = timestamp() == local.word
    error_message = "The condition is false."
  }
}
