variables {
  unused = tonumber("x")
}

run "passes" {
  command = plan
}
