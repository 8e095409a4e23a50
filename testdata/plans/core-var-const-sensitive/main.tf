variable "s" {
  const = true
  sensitive = true
  default = 1
}
