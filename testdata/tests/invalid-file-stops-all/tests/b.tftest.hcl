run "twice" {
  command = plan
}

run "twice" {
  command = plan
}
