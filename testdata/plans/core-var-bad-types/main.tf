variable "a" { type = strng }
variable "b" { type = set }
variable "c" { type = optional(string) }
variable "d" { type = object({ "a" = string }) }
variable "count" {}
