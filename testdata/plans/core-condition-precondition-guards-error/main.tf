variable "l" { default = [] }
resource "terraform_data" "a" {
  input = var.l[0]
  lifecycle {
    precondition {
      condition = length(var.l) > 0
      error_message = "Empty."
    }
  }
}
output "o" {
  value = var.l[0]
  precondition {
    condition = length(var.l) > 0
    error_message = "Empty."
  }
}
