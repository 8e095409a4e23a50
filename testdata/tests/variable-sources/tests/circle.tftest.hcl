variables {
  a = var.b
  b = var.a
}

run "never" {
  command = plan
}
