variable "v" { default = 0 }
resource "terraform_data" "a" {
  count = var.v
  lifecycle {
    precondition {
      condition = var.v > 0
      error_message = "No."
    }
  }
}
