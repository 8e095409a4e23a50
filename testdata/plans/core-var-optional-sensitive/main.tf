module "m" {
  source = "./m"
  v = { a = sensitive("x") }
  w = sensitive({})
}
resource "terraform_data" "a" { input = module.m }
