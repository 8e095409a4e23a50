variable "v" {
  type = number
  default = 1
  sensitive = true
}
module "m" {
  source = "./m"
  a = 1
}
output "o" { value = 1 }
locals {
  x = 1
  y = 2
}
resource "terraform_data" "r" {
  for_each = { k = 1 }
  input = 1
}
