output "a" { value = null }
output "b" { value = null }
output "d" { value = tolist(["x"]) }
output "e" {
  value = 1
  sensitive = true
}
