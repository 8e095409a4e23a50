variable "size" { default = -1 }

module "outer" {
  source = "./outer"
  size   = var.size
}

module "many" {
  source = "./outer/inner"
  count  = 2
}
