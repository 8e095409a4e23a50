terraform {
  required_providers {
    random = { source = "hashicorp/random", configuration_aliases = [random.other] }
  }
}

resource "random_string" "one" { length = 3 }

resource "random_string" "other" {
  provider = random.other
  length   = 3
}

module "child" { source = "./child" }
