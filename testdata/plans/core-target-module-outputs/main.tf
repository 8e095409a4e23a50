module "m" {
  source = "./m"
  count = 2
}
resource "terraform_data" "other" {}
output "one" { value = module.m[0].id }
output "whole" { value = module.m }
