variable "v" {}
output "k" { value = 1 }
output "o" { value = var.v }
