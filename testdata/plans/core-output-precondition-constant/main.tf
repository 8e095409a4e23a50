locals { n = 1 }
module "m" {
  source = "./m"
  count = 0
}
