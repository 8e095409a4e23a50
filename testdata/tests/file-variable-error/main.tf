variable "name" { default = "default" }
