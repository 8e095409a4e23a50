output "o" { value = lenght([]) }
output "p" { value = list("a") }
output "q" { value = type(1) }
