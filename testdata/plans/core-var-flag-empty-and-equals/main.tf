variable "a" { type = string }
variable "b" { type = string }
output "o" { value = [var.a, var.b] }
