output "a" {
  type = number
  value = "x"
}
