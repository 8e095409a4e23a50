variable "in" {
  type = map(string)
  default = { a = "1" }
}
module "m" {
  source = "./m"
  v = var.in
  e = tomap({})
  l = tolist([var.in])
}
output "o" { value = module.m }
