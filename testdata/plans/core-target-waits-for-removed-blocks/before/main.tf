module "waited_for" {
  source = "./m"
}

module "read" {
  source = "./m"
}

module "named" {
  source = "./m"
}

module "other" {
  source = "./m"
}

resource "terraform_data" "a" {
  input      = module.read.text
  depends_on = [module.waited_for]
}
