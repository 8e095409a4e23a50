resource "terraform_data" "s" { input = tolist(["a"]) }
resource "terraform_data" "a" { for_each = terraform_data.s.output }
