resource "terraform_data" "keep" { input = 2 }
module "m" {
  source = "./m"
  count = 1
}
