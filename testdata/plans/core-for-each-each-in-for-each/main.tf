resource "terraform_data" "a" { for_each = toset([each.key]) }
resource "terraform_data" "b" { count = count.index }
