test { parallel = true }

run "broken" {
  command   = plan
  state_key = "a"
  assert {
    condition     = var.nothing
    error_message = "The condition is false."
  }
}

run "same_state" {
  command   = plan
  state_key = "a"
}

run "independent" {
  command   = plan
  state_key = "b"
}

run "forward" {
  command   = plan
  state_key = "c"
  variables {
    input = run.last.input
  }
}

run "last" {
  command   = plan
  state_key = "d"
}

run "waits" {
  command  = plan
  parallel = false
}
