resource "terraform_data" "a" {}
output "o" { value = 1 }
output "gone" { value = 1 }
