variables {
  name   = "${var.prefix}-app"
  prefix = lower(var.helper)
}

run "file_variables_see_each_other" {
  command = plan
  assert {
    condition     = output.name == "from-file-app" && var.prefix == "from-file"
    error_message = "The condition is false."
  }
}

run "run_sees_the_files_value" {
  command = plan
  variables {
    name = "${var.name}-2"
  }
  assert {
    condition     = output.name == "from-file-app-2"
    error_message = "The condition is false."
  }
}

run "run_variables_do_not_see_each_other" {
  command = plan
  variables {
    first = "a"
    name  = var.first
  }
}
