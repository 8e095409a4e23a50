module "m" { source = "./a/../a/b/" }
output "o" { value = module.m }
