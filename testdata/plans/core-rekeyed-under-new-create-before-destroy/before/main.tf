resource "terraform_data" "a" {
  for_each = toset(["a"])
}

resource "terraform_data" "b" {
  triggers_replace = terraform_data.a["a"].id

}
