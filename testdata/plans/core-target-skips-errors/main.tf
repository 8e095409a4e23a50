variable "l" { default = [] }
resource "terraform_data" "a" {}
resource "terraform_data" "b" { input = var.l[1] }
