variable "n" {}
output "v" { value = var.n == 0 ? "zero" : null }
