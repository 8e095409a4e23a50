variable "a" {}
variable "b" { type = map(number) }
output "o" { value = [var.a, var.b] }
