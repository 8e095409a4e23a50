mock_provider "random" {}

mock_provider "tls" {}

run "values" {
  assert {
    condition     = length(output.result) == 8 && random_integer.many["a"].result == 0 && length(random_shuffle.zones.result) == 0 && random_string.one.special == false && random_string.one.keepers == null
    error_message = "The condition is false."
  }
}

run "distinct" {
  command = plan
  assert {
    condition     = module.child[0].pet != module.child[1].pet && issensitive(random_password.secret.result) && length(data.tls_certificate.site.certificates) == 0
    error_message = "The condition is false."
  }
}

run "update" {
  variables {
    length = 6
  }
  assert {
    condition     = output.result == run.values.result
    error_message = "The condition is false."
  }
}

run "replaced" {
  plan_options { replace = [random_string.one] }
  assert {
    condition     = output.result != run.values.result
    error_message = "The condition is false."
  }
}
