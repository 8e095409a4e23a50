resource "terraform_data" "s" { input = { a = 1, b = 1 } }
resource "terraform_data" "on_a" {}
resource "terraform_data" "on_b" {}
resource "terraform_data" "on_id" {}
resource "terraform_data" "on_output" {}
