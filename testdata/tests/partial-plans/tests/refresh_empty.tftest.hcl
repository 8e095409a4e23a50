run "nothing_exists" {
  command = plan
  plan_options { mode = refresh-only }
  assert {
    condition     = output.v == 1
    error_message = "The condition is false."
  }
}
