variable "v" {
  type = string
  default = "1"
}
resource "terraform_data" "a" { count = 1 }
output "o" { value = var.v }
