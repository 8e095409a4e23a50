run "path_in_variables" {
  command = plan
  variables {
    name = path.module
  }
}
