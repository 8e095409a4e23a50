run "can_does_not_hide_a_typo" {
  command = plan
  assert {
    condition     = !can(terraform_data.this.nothing)
    error_message = "The condition is false."
  }
}
