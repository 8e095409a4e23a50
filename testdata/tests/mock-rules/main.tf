variable "length" { default = 4 }

resource "random_string" "one" { length = var.length }

resource "random_integer" "many" {
  for_each = toset(["a", "b"])
  min      = 5
  max      = 9
}

resource "random_shuffle" "zones" { input = ["a", "b"] }

resource "random_password" "secret" { length = 9 }

resource "terraform_data" "copy" { input = random_string.one.result }

data "tls_certificate" "site" { content = "x" }

data "tls_public_key" "late" { private_key_pem = random_string.one.result }

module "child" {
  source = "./child"
  count  = 2
}

output "result" { value = random_string.one.result }
