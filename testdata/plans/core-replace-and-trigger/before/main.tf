resource "terraform_data" "s" { input = 1 }
resource "terraform_data" "a" { triggers_replace = 1 }
resource "terraform_data" "b" { triggers_replace = 1 }
resource "terraform_data" "c" {}
