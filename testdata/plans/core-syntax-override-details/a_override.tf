variable "v" { sensitive = false }
module "m" { b = 2 }
output "o" { value = [var.v, module.m.o, local.x, local.y] }
locals { y = 3 }
resource "terraform_data" "r" { triggers_replace = each.key }
