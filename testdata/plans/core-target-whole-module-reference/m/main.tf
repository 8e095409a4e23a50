resource "terraform_data" "k" {
  count = 1
}

output "v" {
  value = 1
}
