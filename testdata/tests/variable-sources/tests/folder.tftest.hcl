run "folder_beats_flag" {
  command = plan
  assert {
    condition     = var.size == 4 && var.name == "automatic"
    error_message = "The condition is false."
  }
}

run "undeclared_inputs" {
  command = plan
  assert {
    condition     = var.helper == "from-file" && var.numbers == [1, 2]
    error_message = "The condition is false."
  }
}

run "converted" {
  command = plan
  variables {
    size   = "5"
    strict = null
    tags   = {}
  }
  assert {
    condition     = var.size == 5 && var.strict == "fallback" && var.tags.team == "core"
    error_message = "The condition is false."
  }
}

run "only_for_assertions" {
  command = plan
  variables {
    wanted = "x"
    unused = 1
    name   = "x"
  }
  assert {
    condition     = output.name == var.wanted
    error_message = "The condition is false."
  }
}

run "functions" {
  command = plan
  variables {
    name = upper(substr(uuid(), 8, 1))
  }
  assert {
    condition     = output.name == "-"
    error_message = "The condition is false."
  }
}

run "wrong_type" {
  command = plan
  variables {
    size = "many"
  }
}
