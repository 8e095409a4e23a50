variable "a" {}
variable "b" { type = any }
variable "c" { type = list(number) }
variable "d" { type = bool }
variable "e" { default = ["x"] }
output "o" { value = [var.a, var.b, var.c, var.d, var.e] }
