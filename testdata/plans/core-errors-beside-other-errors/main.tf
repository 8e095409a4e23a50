locals {
  condition = { a = [{ b = 1 }][*].a } ? 1 : 0
  filter    = [for v in [1] : v if tolist(["a"])[*][null]]
  key       = { for v in ["a"] : v[*].a => v }
  operand   = !tolist(["a"])[*].a
  type      = convert(one([1, 2]), "a")
  heredoc = tonumber(<<-EOT
    ${1}x
  EOT
  )
}
