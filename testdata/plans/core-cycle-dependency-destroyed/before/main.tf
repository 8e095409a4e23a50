resource "terraform_data" "base" {}

resource "terraform_data" "top" {
  triggers_replace = terraform_data.base.id
}
