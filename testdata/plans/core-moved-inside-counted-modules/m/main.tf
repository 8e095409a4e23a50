resource "terraform_data" "a" {
  for_each = toset(["x", "y"])
}

module "new" {
  source = "./inner"
  count  = 2
}

moved {
  from = terraform_data.a[0]
  to   = terraform_data.a["y"]
}

moved {
  from = terraform_data.a[1]
  to   = terraform_data.a["x"]
}

moved {
  from = module.old
  to   = module.new
}
