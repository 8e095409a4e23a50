run "can_hides_a_childs_output" {
  command = plan
  assert {
    condition     = !can(module.child.nothing)
    error_message = "The condition is false."
  }
}
