run "output_outside" {
  command = plan
  plan_options { target = [terraform_data.a] }
  assert {
    condition     = output.a == 1 && output.b == null
    error_message = "The condition is false."
  }
}
