run "first" {}

run "same_folder" {
  module { source = "./" }
  assert {
    condition     = output.id != run.first.id
    error_message = "The condition is false."
  }
}

run "same_state" {
  module { source = "./tests/.." }
  assert {
    condition     = output.id == run.same_folder.id
    error_message = "The condition is false."
  }
}

run "empty_key" {
  state_key = ""
  assert {
    condition     = output.id == run.first.id
    error_message = "The condition is false."
  }
}
