variable "v" { default = 1 }
locals {
  a = ${var.v}
}
