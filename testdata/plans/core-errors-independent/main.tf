locals {
  a = 1 + "x"
  b = local.a + upper([])
  c = tonumber("y")
}
output "o" { value = [local.b, local.c] }
