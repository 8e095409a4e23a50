variable "n" {
  default = 5
  validation {
    condition = var.n < 2
    error_message = "High."
  }
}
variable "m" { type = number }
resource "terraform_data" "a" {}
