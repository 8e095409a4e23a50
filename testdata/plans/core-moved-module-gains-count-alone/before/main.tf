module "m" {
  source = "./m"

}
