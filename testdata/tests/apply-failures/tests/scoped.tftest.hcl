run "data_of_a_check" {
  assert {
    condition     = data.terraform_remote_state.other.backend == "local"
    error_message = "The condition is false."
  }
}
