resource "terraform_data" "a" { count = 1 }
data "terraform_remote_state" "s" {
  backend = "local"
  config = { path = "s.json" }
  depends_on = [terraform_data.a]
}
