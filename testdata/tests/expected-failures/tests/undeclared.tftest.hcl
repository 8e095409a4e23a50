run "undeclared" {
  command         = plan
  expect_failures = [var.nothing]
}
