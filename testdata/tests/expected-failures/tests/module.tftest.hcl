run "sound" {
  command = plan
}

run "module_is_not_checkable" {
  command         = plan
  expect_failures = [module.child]
}
