variable "m" {
  type = map(object({ a = optional(string, "x"), n = optional(object({ b = optional(number, 1) }), {}), l = optional(list(object({ c = optional(bool, true) })), []) }))
  default = { one = {}, two = { n = null, l = [{}, { c = false }, null] }, three = null }
}
variable "s" {
  type = set(object({ a = optional(any), b = optional(string) }))
  default = [{ b = "1" }, { b = "2" }]
}
variable "t" {
  type = tuple([object({ a = optional(number, 5) }), string])
  default = [{}, 1]
}
output "o" { value = [var.m, var.s, var.t] }
