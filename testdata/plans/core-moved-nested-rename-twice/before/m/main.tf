module "c" {
  source = "./n"

}
