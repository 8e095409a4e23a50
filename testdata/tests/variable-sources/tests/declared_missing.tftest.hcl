variable "absent" { type = string }

run "does_not_use_it" {
  command = plan
}

run "uses_it" {
  command = plan
  variables {
    name = var.absent
  }
}

run "after" {
  command = plan
}
