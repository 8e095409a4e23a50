variable "l" { type = list(string) }
variable "s" { type = set(string) }
variable "o" { type = object({ a = string }) }
output "n" { value = [length(var.l), length(var.s), keys(var.o)] }
