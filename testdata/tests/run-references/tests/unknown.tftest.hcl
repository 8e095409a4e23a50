run "first" {
  command = plan
}

run "known_part" {
  command = plan
  variables {
    input = run.first.mixed.known
  }
  assert {
    condition     = output.input == 1 && run.first.id != null
    error_message = "The condition is false."
  }
}

run "unknown_part" {
  command = plan
  variables {
    input = run.first.id
  }
}
