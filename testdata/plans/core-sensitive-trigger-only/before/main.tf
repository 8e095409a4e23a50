resource "terraform_data" "a" { triggers_replace = "x" }
resource "terraform_data" "b" { input = sensitive({ a = 1 }) }
resource "terraform_data" "c" { input = terraform_data.b.output }
