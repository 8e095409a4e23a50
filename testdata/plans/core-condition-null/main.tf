variable "v" { default = null }
output "o" {
  value = 1
  precondition {
    condition = var.v
    error_message = "No."
  }
}
