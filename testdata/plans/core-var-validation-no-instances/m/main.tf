variable "n" {
  validation {
    condition = var.n < 2
    error_message = "High."
  }
}
