resource "terraform_data" "a" {
  lifecycle {
    postcondition {
      condition = terraform_data.a.input == null
      error_message = "No."
    }
  }
}
