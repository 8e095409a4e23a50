run "unexpected" {
  variables {
    mode = "late"
  }
}
