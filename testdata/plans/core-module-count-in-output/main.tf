module "m" {
  source = "./m"
  count = 2
  n = count.index
}
module "z" {
  source = "./m"
  count = 0
  n = 1
}
module "e" {
  source = "./m"
  for_each = {}
  n = 1
}
module "none" { source = "./empty" }
output "o" { value = [module.m, module.z, module.e, module.none, module.m[*].v, length(module.m), try(module.z[0].v, "no")] }
