variable "n" {
  default = 2
  sensitive = true
}
resource "terraform_data" "a" {
  count = var.n
  input = count.index
}
output "n" { value = length(terraform_data.a) }
