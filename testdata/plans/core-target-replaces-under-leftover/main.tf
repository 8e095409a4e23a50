resource "terraform_data" "a" {
  triggers_replace = 2
}

resource "terraform_data" "c" {
  input = terraform_data.a.id
}
