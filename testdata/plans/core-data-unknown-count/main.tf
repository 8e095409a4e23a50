resource "terraform_data" "a" {}
data "terraform_remote_state" "s" {
  count = length(terraform_data.a.id)
  backend = "local"
}
