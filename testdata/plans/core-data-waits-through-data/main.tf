resource "terraform_data" "a" {}
data "terraform_remote_state" "first" {
  backend = "local"
  config = { path = "s.json" }
  depends_on = [terraform_data.a]
}
data "terraform_remote_state" "second" {
  backend = "local"
  config = { path = "s.json" }
  depends_on = [data.terraform_remote_state.first]
}
data "terraform_remote_state" "third" {
  backend = "local"
  config = data.terraform_remote_state.first.config
}
