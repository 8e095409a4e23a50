run "string_condition" {
  command = plan
  assert {
    condition     = local.word
    error_message = "The condition is false."
  }
}

run "sensitive_condition" {
  command = plan
  assert {
    condition     = var.secret == "s" && path.module == "."
    error_message = "The condition is false."
  }
}

run "sensitive_message" {
  command = plan
  assert {
    condition     = var.secret == "x"
    error_message = "It is ${var.secret}."
  }
}

run "unknown_message" {
  command = plan
  assert {
    condition     = local.word == "x"
    error_message = "It is ${terraform_data.this.id}."
  }
}

run "ephemeral_variable" {
  command = plan
  assert {
    condition     = var.token == "t"
    error_message = "The condition is false."
  }
}

run "ephemeral_output" {
  command = plan
  assert {
    condition     = output.token == "t"
    error_message = "The condition is false."
  }
}

run "ephemeral_output_applied" {
  variables {
    token = "t"
  }
  assert {
    condition     = output.token == "t"
    error_message = "The condition is false."
  }
}

run "child_output" {
  command = plan
  assert {
    condition     = module.child.value == 1 && length(terraform_data.none) == 0 && !can(terraform_data.none[0])
    error_message = "The condition is false."
  }
}

run "clock" {
  variables {
    token = "t"
  }
  assert {
    condition     = timestamp() != "" && local.word != ""
    error_message = "The condition is false."
  }
}
