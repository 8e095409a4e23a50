resource "terraform_data" "a" { triggers_replace = sensitive("x") }
resource "terraform_data" "b" { input = { a = sensitive(1) } }
resource "terraform_data" "c" { input = terraform_data.b.output }
