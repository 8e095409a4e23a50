module "up" { source = "../../c" }
output "p" { value = [path.module, path.root, module.up.p] }
