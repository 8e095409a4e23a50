variable "v" { type = object({ a = string, b = optional(string, "y") }) }
variable "w" { type = object({ b = optional(string, "y") }) }
output "o" { value = [var.v, var.w] }
