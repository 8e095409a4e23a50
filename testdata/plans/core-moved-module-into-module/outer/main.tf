module "inner" {
  source = "../m"
  count = 1
}
