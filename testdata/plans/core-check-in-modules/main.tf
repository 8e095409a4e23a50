module "m" {
  source = "./m"
  for_each = { a = 1, b = 2 }
  n = each.value
}
module "none" {
  source = "./m"
  count = 0
  n = 1
}
