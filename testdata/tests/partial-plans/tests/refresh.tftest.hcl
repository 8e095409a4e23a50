run "create" {}

run "nothing_is_destroyed" {
  variables {
    v = 2
    n = 0
  }
  plan_options { mode = refresh-only }
  assert {
    condition     = output.a == 1 && output.v == 2
    error_message = "The condition is false."
  }
}

run "still_there" {
  command = plan
  assert {
    condition     = terraform_data.b[0].output == 1
    error_message = "The condition is false."
  }
}

run "protected" {
  command = plan
  variables {
    n = 0
  }
}
