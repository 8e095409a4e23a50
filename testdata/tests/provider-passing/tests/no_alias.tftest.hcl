mock_provider "random" {}

run "alias_is_missing" {
  command = plan
}
