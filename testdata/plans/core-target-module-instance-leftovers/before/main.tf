module "m" {
  source = "./m"
  count  = 3
}

resource "terraform_data" "a" {
  depends_on = [module.m[0]]
}
