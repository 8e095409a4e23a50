variable "n" {}
check "c" {
  assert {
    condition = var.n == 1
    error_message = "No."
  }
}
