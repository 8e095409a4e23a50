variable "m" { default = {} }
locals { a = var.m["x"] }
