run "all" {}

run "only_the_target" {
  variables {
    v = 2
  }
  plan_options { target = [terraform_data.a] }
  assert {
    condition     = terraform_data.a.output == 2
    error_message = "The condition is false."
  }
}

run "one_instance" {
  variables {
    v = 2
    n = 2
  }
  plan_options { target = [terraform_data.b[1]] }
  assert {
    condition     = terraform_data.b[*].output == [1, 2]
    error_message = "The condition is false."
  }
}
