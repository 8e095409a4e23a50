output "a" { value = path.nope }
output "b" { value = terraform.env }
output "c" { value = count.nope }
