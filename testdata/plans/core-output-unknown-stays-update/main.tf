resource "terraform_data" "a" { input = 2 }
output "partly" { value = { k = 1, u = terraform_data.a.output } }
output "same" { value = terraform_data.a.id }
output "empty" { value = [] }
