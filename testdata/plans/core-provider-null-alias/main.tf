provider "null" { alias = "b" }
resource "null_resource" "a" { provider = null.b }
module "m" {
  source = "./m"
  providers = { null = null.b }
}
