resource "terraform_data" "x" { triggers_replace = 2 }
resource "terraform_data" "unrelated" { triggers_replace = 2 }
output "id" { value = terraform_data.x.id }
