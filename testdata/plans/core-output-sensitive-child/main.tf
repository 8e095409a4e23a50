module "m" { source = "./m" }
resource "terraform_data" "a" { input = module.m }
output "o" { value = module.m.plain }
