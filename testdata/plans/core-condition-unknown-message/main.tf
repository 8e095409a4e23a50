resource "terraform_data" "s" {}
resource "terraform_data" "a" {
  lifecycle {
    precondition {
      condition = terraform_data.s.input != null
      error_message = "Not ${terraform_data.s.id}."
    }
  }
}
