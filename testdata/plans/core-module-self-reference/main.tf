module "m" {
  source = "./m"
  a = module.m.k
}
output "o" { value = module.m.echo }
