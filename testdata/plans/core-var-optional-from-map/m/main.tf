variable "v" { type = object({ a = number, b = optional(list(string), ["x"]) }) }
variable "e" { type = object({ a = optional(string, "d") }) }
variable "l" { type = list(object({ a = string, z = optional(bool, false) })) }
output "o" { value = [var.v, var.e, var.l] }
