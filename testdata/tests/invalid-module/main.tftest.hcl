run "other_module" {
  command = plan
  module { source = "./other" }
}

run "root" {
  command = plan
}

run "after" {
  command = plan
}
