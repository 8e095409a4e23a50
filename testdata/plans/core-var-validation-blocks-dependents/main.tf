variable "n" {
  default = 5
  validation {
    condition = var.n < 2
    error_message = "High."
  }
}
variable "l" { default = [] }
resource "terraform_data" "a" { input = var.l[var.n] }
resource "terraform_data" "b" { input = var.l[0] }
