resource "terraform_data" "s" { input = "x" }
module "m" {
  source = "./m"
  v = terraform_data.s.output
}
