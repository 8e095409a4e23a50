resource "terraform_data" "a" { input = "x.json" }
check "c" {
  data "terraform_remote_state" "s" {
    backend = "local"
    config = { path = terraform_data.a.output }
  }
  assert {
    condition = data.terraform_remote_state.s.outputs.ok
    error_message = "No."
  }
}
