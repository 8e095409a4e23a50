variables {
  name = tonumber("x")
}

run "sets_its_own" {
  command = plan
  variables {
    name = "own"
  }
}

run "needs_it" {
  command = plan
}
