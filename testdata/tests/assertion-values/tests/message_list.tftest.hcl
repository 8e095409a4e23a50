run "message_is_a_list" {
  command = plan
  assert {
    condition     = local.word == "true"
    error_message = [local.word]
  }
}
