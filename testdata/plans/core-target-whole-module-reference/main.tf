module "m" {
  source = "./m"
}

resource "terraform_data" "a" {
  input = module.m
}

output "o" {
  value = terraform_data.a.input
}
