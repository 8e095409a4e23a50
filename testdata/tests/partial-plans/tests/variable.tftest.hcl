run "variable" {
  command = plan
  variables {
    v = 3
  }
  plan_options { target = [terraform_data.a] }
  assert {
    condition     = var.v == 3 && var.n == 1
    error_message = "The condition is false."
  }
}
