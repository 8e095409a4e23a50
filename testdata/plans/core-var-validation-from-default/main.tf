variable "a" {
  default = 1
  validation {
    condition = var.a > 5
    error_message = "Low."
  }
  validation {
    condition = var.a > 6
    error_message = "Lower."
  }
}
