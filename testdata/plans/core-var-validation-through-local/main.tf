variable "a" {
  default = 1
  validation {
    condition = var.a < local.twice
    error_message = "A."
  }
}
locals { twice = var.a * 2 }
