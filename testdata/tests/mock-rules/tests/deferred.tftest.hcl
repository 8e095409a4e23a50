mock_provider "random" {}

mock_provider "tls" {}

override_data {
  target          = data.tls_public_key.late
  override_during = plan
  values          = { algorithm = "RSA" }
}

run "still_deferred" {
  command = plan
  assert {
    condition     = data.tls_public_key.late.algorithm == "RSA"
    error_message = "The condition is false."
  }
}
