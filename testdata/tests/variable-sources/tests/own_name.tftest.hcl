variables {
  size = var.size + 1
}

run "refers_to_itself" {
  command = plan
  assert {
    condition     = var.size == 5
    error_message = "The condition is false."
  }
}
