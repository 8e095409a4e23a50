output "o" {
  value = { a = 1 }
  sensitive = true
}
