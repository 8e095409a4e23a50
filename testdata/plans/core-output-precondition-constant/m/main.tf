locals { n = 1 }
output "a" {
  value = 1
  precondition {
    condition = local.n > 1
    error_message = "No."
  }
}
