module "a" {
  source = "./m"
  count = 1
  v = module.b.k
}
module "b" {
  source = "./m"
  v = module.a[*].k
}
output "o" { value = module.b.o }
