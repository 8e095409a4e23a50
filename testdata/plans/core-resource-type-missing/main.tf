resource "terraform_date" "a" {}
data "terraform_data" "b" {}
