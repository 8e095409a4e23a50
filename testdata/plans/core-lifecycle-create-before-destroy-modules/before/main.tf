module "base" { source = "./m" }
resource "terraform_data" "other" { triggers_replace = 1 }
resource "terraform_data" "top" {}
resource "terraform_data" "below" {}
