variable "a" {
  nullable = false
  default = 3
}
variable "b" { nullable = false }
