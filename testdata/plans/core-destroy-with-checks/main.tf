variable "n" {
  default = 1
  validation {
    condition = var.n > 0
    error_message = "No."
  }
}
resource "terraform_data" "a" {
  lifecycle {
    precondition {
      condition = var.n > 5
      error_message = "No."
    }
  }
}
check "c" {
  assert {
    condition = var.n == 1
    error_message = "No."
  }
}
output "o" { value = 1 }
