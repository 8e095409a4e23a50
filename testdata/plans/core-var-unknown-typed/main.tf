resource "terraform_data" "s" {}
module "m" {
  source = "./m"
  l = [terraform_data.s.id, terraform_data.s.id]
  s = [terraform_data.s.id]
  o = jsondecode(terraform_data.s.id)
}
output "o" { value = module.m }
