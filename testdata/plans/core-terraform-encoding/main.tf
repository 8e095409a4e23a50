# The built-in provider's functions on awkward values.
terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}

resource "terraform_data" "later" {}

locals {
  values = [
    null, tostring(null), -1, 1e30, 0.1, "a\"\\\t\r\n$${b}%%{c}$$ % é\u0001\u200b😀", [[], [1, [2]], null, {}], tomap({ b = 1, a = 2 }),
    { "for" = 1, "a b" = 2, "1a" = 3, a-b = 4, é = 5, "" = 6, null = 7 },
    { a = 1, longer = { b = 1, cc = [{ d = 1, eee = 2 }, { f = {} }] }, z = 2, zzzz = [1, 2], zzzzzzzz = {} },
    [{ a = 1 }, { b = -2 }], [[{ a = [{ b = 1 }] }], -1], { a = [[{ b = 1 }]], c = 1 },
  ]
}

output "expressions" { value = [for value in local.values : try(provider::terraform::encode_expr(value), "error")] }
output "variables" { value = [for value in concat(local.values, [{}, { "for" = 1, a-b = 2 }]) : try(provider::terraform::encode_tfvars(value), "error")] }
output "partly_unknown" { value = [provider::terraform::encode_expr([terraform_data.later.id]), provider::terraform::encode_tfvars({ a = terraform_data.later.id })] }
output "decoded" {
  value = [
    for text in ["", "a = 1\nb = { c = [true, null] }", "a = upper(\"x\")", "a = b", "a {}", "a = 1\na = 2", "a = [for x in [1] : x * 2]", "a = <<E\nx\nE\n", "a ="] :
    try(provider::terraform::decode_tfvars(text), "error")
  ]
}
