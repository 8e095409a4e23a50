variable "l" { default = [] }
locals {
  a = var.l[3]
  b = var.nope
}
