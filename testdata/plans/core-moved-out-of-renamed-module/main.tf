module "new" { source = "./m" }
resource "terraform_data" "out" {}
moved {
  from = module.old
  to = module.new
}
moved {
  from = module.new.terraform_data.x
  to = terraform_data.out
}
