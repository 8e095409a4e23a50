variable "a" {
  type = list(number)
  default = ["x"]
}
variable "b" { default = upper("x") }
variable "c" { default = var.a }
