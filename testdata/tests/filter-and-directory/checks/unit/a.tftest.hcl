run "chosen" {
  command = plan
}
