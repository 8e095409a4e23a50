variable "mode" {
  validation {
    condition     = var.mode != "child"
    error_message = "Refused."
  }
}

check "inner" {
  assert {
    condition     = var.mode != "inner"
    error_message = "The condition is false."
  }
}
