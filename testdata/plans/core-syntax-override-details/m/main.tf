variable "a" {}
variable "b" { default = 0 }
output "o" { value = [var.a, var.b] }
