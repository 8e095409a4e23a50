variable "typed" {
  type      = number
  sensitive = true
  validation {
    condition     = var.typed > 10
    error_message = "Too small."
  }
}

run "validation_is_not_checked" {
  command = plan
  assert {
    condition     = var.typed == 7
    error_message = "The condition is false."
  }
}

run "not_marked" {
  command = plan
  assert {
    condition     = !issensitive(var.typed)
    error_message = "The condition is false."
  }
}
