variable "v" {
  type = string
  nullable = false
  default = "d"
}
resource "terraform_data" "a" { count = var.v != null ? 1 : 0 }
