resource "terraform_data" "a" { count = 3 }
resource "terraform_data" "b" { input = terraform_data.a[*].id }
resource "terraform_data" "c" {
  count = 2
  input = terraform_data.a[count.index].id
}
output "all" { value = terraform_data.a[*].id }
output "k" { value = 1 }
