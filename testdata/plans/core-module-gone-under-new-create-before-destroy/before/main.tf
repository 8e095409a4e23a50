module "m" {
  source = "./m"
  count  = 2
}

resource "terraform_data" "b" {
  triggers_replace = module.m[*].id

}
