run "first" {
  command = plan
  variables {
    input = run.second.input
  }
}

run "second" {
  command = plan
}
