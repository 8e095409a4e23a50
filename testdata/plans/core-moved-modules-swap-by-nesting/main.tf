module "b" {
  source = "./m"
}

moved {
  from = module.a
  to   = module.b
}

moved {
  from = module.b.terraform_data.x
  to   = module.a.terraform_data.y
}
