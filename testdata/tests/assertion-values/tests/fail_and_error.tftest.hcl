run "both" {
  command = plan
  assert {
    condition     = local.word == "x"
    error_message = "The condition is false."
  }
  assert {
    condition     = terraform_data.this.id == "x"
    error_message = "The condition is false."
  }
}
