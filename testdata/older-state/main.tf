resource "random_id" "a" {
  count       = 2
  byte_length = 4
  keepers     = { n = count.index }
}

resource "random_password" "b" {
  length = 12
}

module "m" {
  source = "./m"
  seed   = random_id.a[0].hex
}

output "name" {
  value = module.m.name
}
