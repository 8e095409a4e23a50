variable "name" { default = "default" }

variable "size" {
  type    = number
  default = 1
}

variable "strict" {
  default  = "fallback"
  nullable = false
}

variable "tags" {
  type    = object({ team = optional(string, "core") })
  default = {}
}

output "name" { value = var.name }
