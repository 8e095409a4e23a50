variable "v" { type = number }
resource "terraform_data" "a" { count = 2 }
