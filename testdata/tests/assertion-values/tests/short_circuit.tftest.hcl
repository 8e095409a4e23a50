run "unknown_or_true" {
  command = plan
  assert {
    condition     = terraform_data.this.id == "x" || local.word == "true"
    error_message = "The condition is false."
  }
}

run "guarded_index" {
  command = plan
  assert {
    condition     = length(terraform_data.none) == 0 || terraform_data.none[0].id == "x"
    error_message = "The condition is false."
  }
}
