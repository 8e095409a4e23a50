variable "v" { default = 1 }
locals { l = 1 }
resource "terraform_data" "a" { count = 1 }
resource "terraform_data" "b" { depends_on = [terraform_data.a[0], var.v, local.l] }
resource "terraform_data" "c" { depends_on = ["terraform_data.b"] }
