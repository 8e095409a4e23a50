variable "m" { default = {} }
check "c" {
  assert {
    condition = var.m["x"] == 1
    error_message = "No."
  }
}
