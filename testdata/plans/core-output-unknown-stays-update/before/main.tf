resource "terraform_data" "a" { input = 1 }
output "partly" { value = { k = 1, u = 1 } }
output "same" { value = terraform_data.a.id }
output "empty" { value = tolist([]) }
