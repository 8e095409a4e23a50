run "number_condition" {
  command = plan
  assert {
    condition     = terraform_data.this.input
    error_message = "The condition is false."
  }
}
