resource "terraform_data" {}
variable "a" "b" {}
resource "terraform_data" "1x" {}
