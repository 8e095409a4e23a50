resource "terraform_data" "a" {
  input = { ratio = 1 / 0 }
}
