run "unknown_check" {
  command = plan
  variables {
    mode = "late"
  }
}
