module "a" {
  source = "./m"
  count = module.b.o
}
module "b" {
  source = "./m"
  v = length(module.a)
}
