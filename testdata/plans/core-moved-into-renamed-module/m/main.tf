resource "terraform_data" "own" {}

resource "terraform_data" "loose" {}
