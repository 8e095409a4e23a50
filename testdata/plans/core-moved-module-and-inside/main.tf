module "new" {
  source = "./m"
  count = 1
}
moved {
  from = module.old
  to = module.new[0]
}
