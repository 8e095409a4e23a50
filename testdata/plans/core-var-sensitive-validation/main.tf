variable "a" {
  sensitive = true
  validation {
    condition = length(var.a) > 5
    error_message = "Short."
  }
}
