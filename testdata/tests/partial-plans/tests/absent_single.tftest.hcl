run "single" {
  plan_options { target = [terraform_data.b] }
  assert {
    condition     = terraform_data.a.input == 1
    error_message = "The condition is false."
  }
}
