variable "n" { default = "2" }
resource "terraform_data" "a" { count = var.n }
resource "terraform_data" "b" { count = var.n == "2" ? null : 1 }
