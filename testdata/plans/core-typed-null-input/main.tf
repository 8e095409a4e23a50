resource "terraform_data" "a" { input = tostring(null) }
resource "terraform_data" "b" { triggers_replace = tostring(null) }
resource "terraform_data" "c" { input = null }
