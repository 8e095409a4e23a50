module "outer" { source = "./outer" }
moved {
  from = module.inner
  to = module.outer.module.inner
}
