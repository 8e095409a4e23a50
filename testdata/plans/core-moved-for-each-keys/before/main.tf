resource "terraform_data" "a" { for_each = toset(["a", "c"]) }
module "m" {
  source = "./m"
  count = 2
}
