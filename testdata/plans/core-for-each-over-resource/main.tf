resource "terraform_data" "a" { for_each = toset(["x", "y"]) }
resource "terraform_data" "b" {
  for_each = terraform_data.a
  input = [each.key, each.value.id, each.value.input]
}
resource "terraform_data" "c" { count = 1 }
resource "terraform_data" "d" { for_each = { for i, r in terraform_data.c : i => r.id } }
