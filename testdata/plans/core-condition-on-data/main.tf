resource "terraform_data" "s" {}
locals { p = terraform_data.s.input == null ? "s.json" : "" }
data "terraform_remote_state" "plain" {
  backend = "local"
  config = { path = local.p }
}
data "terraform_remote_state" "checked" {
  backend = "local"
  config = { path = local.p }
  lifecycle {
    postcondition {
      condition = self.outputs != null
      error_message = "No."
    }
  }
}
