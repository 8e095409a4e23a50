run "ignores_the_folders_files" {
  command = plan
  assert {
    condition     = var.size == 3 && var.name == "default"
    error_message = "The condition is false."
  }
}
