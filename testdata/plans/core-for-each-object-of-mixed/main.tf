resource "terraform_data" "a" {
  for_each = { n = 1, s = "x", z = null, l = [1] }
  input = each.value
}
