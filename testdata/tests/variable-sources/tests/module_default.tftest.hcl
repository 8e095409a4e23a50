run "defaults_are_not_inputs" {
  command = plan
  variables {
    name = var.strict
  }
}
