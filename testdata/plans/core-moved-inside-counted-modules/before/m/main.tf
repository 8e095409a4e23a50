resource "terraform_data" "a" {
  count = 2
}

module "old" {
  source = "./inner"
  count  = 2
}
