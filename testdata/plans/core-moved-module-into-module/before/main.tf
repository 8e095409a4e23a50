module "inner" {
  source = "./m"
  count = 2
}
