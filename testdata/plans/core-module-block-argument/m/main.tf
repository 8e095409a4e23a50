variable "tags" { default = {} }
