resource "terraform_data" "x" { triggers_replace = 1 }
resource "terraform_data" "unrelated" { triggers_replace = 1 }
