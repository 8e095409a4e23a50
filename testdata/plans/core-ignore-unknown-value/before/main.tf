resource "terraform_data" "s" { input = 1 }
resource "terraform_data" "a" {
  input = 1
  triggers_replace = 1
}
resource "terraform_data" "m" { input = tomap({ a = "1" }) }
resource "terraform_data" "q" { input = 1 }
resource "terraform_data" "all" { input = 1 }
