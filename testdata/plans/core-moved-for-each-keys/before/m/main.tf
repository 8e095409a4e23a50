resource "terraform_data" "o" {}
