variable "n" {}
resource "terraform_data" "a" { input = var.n }
data "terraform_remote_state" "s" {
  backend = "local"
  config = { path = "s.json" }
  depends_on = [terraform_data.a]
}
