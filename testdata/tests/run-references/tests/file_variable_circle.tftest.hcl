variables {
  input = run.first.input
}

run "first" {
  command = plan
}
