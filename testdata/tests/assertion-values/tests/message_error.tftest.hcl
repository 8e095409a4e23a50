run "passing_with_broken_message" {
  command = plan
  assert {
    condition     = local.word == "true"
    error_message = "It is ${terraform_data.none[0].id}."
  }
}
