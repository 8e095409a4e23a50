resource "terraform_data" "a" {}
module "m" {
  source = "./m"
  s = terraform_data.a.id
}
