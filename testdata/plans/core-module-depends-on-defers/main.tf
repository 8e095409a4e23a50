resource "terraform_data" "a" {}
module "m" {
  source = "./m"
  depends_on = [terraform_data.a]
}
module "n" { source = "./m" }
module "after" {
  source = "./m"
  depends_on = [module.n]
}
