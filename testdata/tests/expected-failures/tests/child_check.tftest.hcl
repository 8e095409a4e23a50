run "child_check" {
  command = plan
  variables {
    mode = "inner"
  }
}
