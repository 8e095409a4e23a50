variable "a" {}
output "k" { value = 1 }
output "echo" { value = var.a }
