resource "terraform_data" "gone" {}

output "text" {
  value = "a"
}
