variable "s" {
  default = "x"
  sensitive = true
}
output "plain" { value = 1 }
output "leaky" { value = { a = var.s, b = 2 } }
output "declared" {
  value = 3
  sensitive = true
}
