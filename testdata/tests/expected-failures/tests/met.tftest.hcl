run "two" {
  command = plan
  variables {
    a = 0
    b = 0
  }
  expect_failures = [var.a, var.b]
}

run "whole_block" {
  command = plan
  variables {
    mode = "all"
  }
  expect_failures = [terraform_data.many]
}

run "one_instance" {
  command = plan
  variables {
    mode = "one"
  }
  expect_failures = [terraform_data.many[1]]
}

run "output" {
  command = plan
  variables {
    mode = "output"
  }
  expect_failures = [output.guarded]
}

run "check" {
  command = plan
  variables {
    mode = "check"
  }
  expect_failures = [check.early]
  assert {
    condition     = output.a == 1
    error_message = "The condition is false."
  }
}

run "variable_is_readable" {
  command = plan
  variables {
    a = 0
  }
  expect_failures = [var.a]
  assert {
    condition     = var.a == 0 && output.guarded == 1
    error_message = "The condition is false."
  }
}

run "planned_despite_postcondition" {
  command = plan
  variables {
    mode = "post"
  }
  expect_failures = [terraform_data.post]
  assert {
    condition     = terraform_data.post.input == "post"
    error_message = "The condition is false."
  }
}

run "check_in_apply" {
  variables {
    mode = "check"
  }
  expect_failures = [check.early]
}

run "late_check_in_apply" {
  variables {
    mode = "late"
  }
  expect_failures = [check.late]
}
