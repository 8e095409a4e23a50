module "old" {
  source = "./m"
}

resource "terraform_data" "loose" {}
