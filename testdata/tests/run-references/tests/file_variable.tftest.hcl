variables {
  input = run.setup.word
}

run "setup" {
  module { source = "./tests/setup" }
  assert {
    condition     = output.place == "tests/setup tests/setup default"
    error_message = "The condition is false."
  }
}

run "uses_it" {
  command = plan
  assert {
    condition     = output.input == "setup"
    error_message = "The condition is false."
  }
}
