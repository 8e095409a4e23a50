module "m" {
  source = "./m"
}

resource "terraform_data" "a" {
  input = 1
}

output "o" {
  value = terraform_data.a.input
}
