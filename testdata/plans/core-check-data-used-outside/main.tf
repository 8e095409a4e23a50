check "c" {
  data "terraform_remote_state" "s" { backend = "local" }
  assert {
    condition = data.terraform_remote_state.s.outputs == {}
    error_message = "No."
  }
}
output "o" { value = data.terraform_remote_state.s.outputs }
