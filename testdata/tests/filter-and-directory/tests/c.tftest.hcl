run "other_folder" {
  command = plan
  assert {
    condition     = var.a == 2
    error_message = "The condition is false."
  }
}
