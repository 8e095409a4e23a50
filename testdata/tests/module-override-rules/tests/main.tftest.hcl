run "variables_are_not_checked" {
  command = plan
  override_module {
    target  = module.outer
    outputs = { id = 1, secret = "x", extra = 2 }
  }
  assert {
    condition     = module.outer.id == 1 && keys(module.outer) == ["id", "secret"]
    error_message = "The condition is false."
  }
}

run "stays_sensitive" {
  command = plan
  override_module {
    target  = module.outer
    outputs = { secret = "x" }
  }
  assert {
    condition     = issensitive(module.outer.secret)
    error_message = "The condition is false."
  }
}

run "nested" {
  command = plan
  variables {
    size = 1
  }
  override_module {
    target  = module.outer.module.inner
    outputs = { id = "in" }
  }
  assert {
    condition     = module.outer.id == "in"
    error_message = "The condition is false."
  }
}

run "every_instance" {
  command = plan
  override_module { target = module.outer }
  override_module {
    target  = module.many
    outputs = { id = "m" }
  }
  assert {
    condition     = module.many[*].id == ["m", "m"]
    error_message = "The condition is false."
  }
}
