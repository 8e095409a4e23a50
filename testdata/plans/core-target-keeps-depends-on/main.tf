resource "terraform_data" "a" {}
resource "terraform_data" "b" { depends_on = [terraform_data.a] }
module "m" {
  source = "./m"
  depends_on = [terraform_data.b]
}
resource "terraform_data" "c" {}
