mock_provider "time" {}

run "sound" {
  command = plan
}

run "wrong_kind" {
  command   = plan
  providers = { random = time }
}
