resource "terraform_data" "a" { for_each = toset(["b", "c"]) }
moved {
  from = terraform_data.a["a"]
  to = terraform_data.a["b"]
}
module "m" {
  source = "./m"
  for_each = toset(["x", "y"])
}
moved {
  from = module.m[0]
  to = module.m["x"]
}
