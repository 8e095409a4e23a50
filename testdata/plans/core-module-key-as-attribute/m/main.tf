variable "n" {}
output "id" { value = var.n }
