variable "a" { default = 1 }
variable "a" { default = 2 }
output "o" { value = 1 }
output "o" { value = 2 }
