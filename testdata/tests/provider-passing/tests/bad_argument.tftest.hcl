provider "random" { nonsense = 1 }

provider "random" { alias = "other" }

run "does_not_use_it" {
  command = plan
  module { source = "./child" }
}

run "uses_it" {
  command = plan
}
