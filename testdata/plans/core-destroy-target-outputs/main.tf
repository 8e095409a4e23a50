resource "terraform_data" "a" {}
resource "terraform_data" "b" { input = terraform_data.a.id }
resource "terraform_data" "c" {}
output "a" { value = terraform_data.a.id }
output "c" { value = terraform_data.c.id }
