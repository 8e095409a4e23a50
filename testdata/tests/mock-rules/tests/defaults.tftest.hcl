mock_provider "random" {
  mock_resource "random_string" { defaults = { result = upper("abc"), length = 99, keepers = { a = "b" }, nonsense = 1 } }
  mock_resource "random_integer" { defaults = { result = "7" } }
  mock_resource "random_nothing" {}
}

mock_provider "tls" {
  mock_data "tls_certificate" { defaults = { certificates = [{ issuer = "me" }] } }
  mock_data "tls_public_key" { defaults = { algorithm = null } }
}

run "only_computed" {
  assert {
    condition     = output.result == "ABC" && random_string.one.length == 4 && random_string.one.keepers == null && random_integer.many["a"].result == 7
    error_message = "The condition is false."
  }
}

run "objects_are_completed" {
  command = plan
  assert {
    condition     = data.tls_certificate.site.certificates[0].issuer == "me" && length(data.tls_certificate.site.certificates[0].subject) == 8 && data.tls_public_key.late.algorithm == null
    error_message = "The condition is false."
  }
}
