run "plain_output" {
  command = plan
  variables {
    v = 3
  }
  plan_options { target = [terraform_data.a] }
  assert {
    condition     = output.v == 3
    error_message = "The condition is false."
  }
}
