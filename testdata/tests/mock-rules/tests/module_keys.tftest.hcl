mock_provider "tls" {}

mock_provider "random" {
  mock_resource "random_string" { defaults = { id = "default" } }
  override_resource {
    target = random_integer.many["a"]
    values = { result = 1 }
  }
}

override_resource {
  target = module.child.random_pet.this
  values = { id = "any" }
}

override_resource {
  target = module.child[1].random_pet.this
  values = { id = "second" }
}

override_resource {
  target = random_integer.many
  values = { result = 2 }
}

override_resource {
  target = random_string.one
}

run "keyed" {
  assert {
    condition     = module.child[1].pet == "second"
    error_message = "The condition is false."
  }
}

run "unkeyed" {
  command = plan
  assert {
    condition     = module.child[0].pet == "any"
    error_message = "The condition is false."
  }
}

run "instance_beats_level" {
  command = plan
  assert {
    condition     = random_integer.many["a"].result == 1 && random_integer.many["b"].result == 2
    error_message = "The condition is false."
  }
}

run "override_hides_defaults" {
  command = plan
  assert {
    condition     = random_string.one.id != "default"
    error_message = "The condition is false."
  }
}
