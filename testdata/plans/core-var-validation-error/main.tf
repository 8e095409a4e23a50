variable "a" {
  default = null
  type = string
  validation {
    condition = length(var.a) > 1
    error_message = "A."
  }
}
