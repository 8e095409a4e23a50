run "counted" {
  plan_options { target = [terraform_data.a] }
  assert {
    condition     = length(terraform_data.b) == 0
    error_message = "The condition is false."
  }
}
