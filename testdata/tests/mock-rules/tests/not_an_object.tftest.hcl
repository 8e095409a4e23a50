mock_provider "random" {
  mock_resource "random_integer" { defaults = "x" }
}

mock_provider "tls" {}

run "not_seen_in_plan" {
  command = plan
}

run "seen_in_apply" {}
