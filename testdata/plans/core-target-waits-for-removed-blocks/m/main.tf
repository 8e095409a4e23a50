output "text" {
  value = "a"
}
