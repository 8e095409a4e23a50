variable "l" {
  type = list(string)
  default = []
}
resource "terraform_data" "a" { for_each = var.l }
