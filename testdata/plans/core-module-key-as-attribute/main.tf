module "m" {
  source = "./m"
  for_each = toset(["blue", "id"])
  n = each.key
}
output "o" { value = [module.m.blue.id, module.m["id"].id, values(module.m)[*].id] }
