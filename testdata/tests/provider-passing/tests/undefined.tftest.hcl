run "sound" {
  command = plan
  module { source = "./child" }
}

run "not_in_the_file" {
  command   = plan
  providers = { random = random.nowhere }
}
