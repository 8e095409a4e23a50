# The module is renamed first, or the resource would be in its way.

module "new" {
  source = "./m"
}

moved {
  from = terraform_data.loose
  to   = module.new.terraform_data.loose
}

moved {
  from = module.old
  to   = module.new
}
