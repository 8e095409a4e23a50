provider "random" {}

mock_provider "random" { alias = "other" }

mock_provider "time" {}

run "by_name" {
  assert {
    condition     = length(random_string.one.result) == 3 && length(random_string.other.result) == 8
    error_message = "The condition is false."
  }
}

run "mock_reaches_a_child_only_provider" {
  command = plan
  assert {
    condition     = module.child.year == 0
    error_message = "The condition is false."
  }
}

run "mapped" {
  state_key = "b"
  providers = { random = random.other, random.other = random, time = time }
  assert {
    condition     = length(random_string.one.result) == 8 && length(random_string.other.result) == 3 && module.child.year == 0
    error_message = "The condition is false."
  }
}
