resource "terraform_data" "a" { for_each = toset([]) }
resource "terraform_data" "b" { for_each = {} }
output "a" { value = [terraform_data.a, terraform_data.b] }
