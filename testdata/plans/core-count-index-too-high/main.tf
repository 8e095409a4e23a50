variable "l" { default = ["a"] }
resource "terraform_data" "a" {
  count = 3
  input = var.l[count.index]
}
