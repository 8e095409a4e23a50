resource "terraform_data" "a" { input = [timestamp(), uuid()] }
resource "terraform_data" "b" { count = length(plantimestamp()) > 0 ? 1 : 0 }
output "w" { value = terraform.workspace }
