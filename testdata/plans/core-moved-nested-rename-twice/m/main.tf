module "d" {
  source = "./n"
  count  = 1
}

moved {
  from = module.c
  to   = module.d[0]
}
