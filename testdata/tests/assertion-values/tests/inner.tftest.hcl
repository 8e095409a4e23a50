run "resource_in_child" {
  command = plan
  assert {
    condition     = module.child.terraform_data.inner.id != ""
    error_message = "The condition is false."
  }
}
