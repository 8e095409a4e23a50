output "a" { value = 1 }
output "c" {
  value = 1
  sensitive = true
}
output "d" { value = ["x"] }
output "e" { value = 1 }
