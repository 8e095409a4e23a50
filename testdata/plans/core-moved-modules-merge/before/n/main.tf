resource "terraform_data" "y" {
}

resource "terraform_data" "z" {
}
