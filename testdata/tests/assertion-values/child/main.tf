resource "terraform_data" "inner" {}

output "value" { value = 1 }
