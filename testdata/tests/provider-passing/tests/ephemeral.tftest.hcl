mock_provider "random" {}

run "mocks_cannot_open" {
  command = plan
  module { source = "./ephemeral" }
}
