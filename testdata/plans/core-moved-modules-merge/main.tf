module "c" {
  source = "./m"
}

moved {
  from = module.a
  to   = module.c
}

moved {
  from = module.b.terraform_data.y
  to   = module.c.terraform_data.y
}
