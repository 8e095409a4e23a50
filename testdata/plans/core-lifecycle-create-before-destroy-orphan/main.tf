resource "terraform_data" "base" { triggers_replace = 2 }
