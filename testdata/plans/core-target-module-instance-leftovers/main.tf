module "m" {
  source = "./m"
  count  = 2
}

resource "terraform_data" "a" {
  depends_on = [module.m[0]]
}
