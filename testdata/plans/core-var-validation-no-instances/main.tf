variable "x" { default = 5 }
module "m" {
  source = "./m"
  count = 0
  n = var.x
}
