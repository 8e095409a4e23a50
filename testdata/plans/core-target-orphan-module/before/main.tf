resource "terraform_data" "keep" { input = 1 }
module "m" {
  source = "./m"
  count = 3
}
module "old" { source = "./m" }
