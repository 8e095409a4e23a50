# Each kind of block and expression that the JSON plan's `configuration` describes.

terraform {
  required_providers {
    random = { source = "hashicorp/random", version = "~> 3.0, != 3.1.0" }
    tls    = { source = "hashicorp/tls" }
    local  = { source = "hashicorp/local", version = ">=2" }
  }
}

provider "tls" {
  proxy {
    from_env = false
  }
}

provider "random" {
  alias = "other"
}

variable "names" {
  type        = list(string)
  default     = ["a", "b"]
  description = "Names."
}

variable "secret" {
  default   = "s"
  sensitive = true
}

variable "nothing" {
  type    = object({ a = optional(number, 1) })
  default = null
}

variable "filled" {
  type    = object({ a = optional(number, 1) })
  default = {}

  validation {
    condition     = var.filled.a > 0
    error_message = "Not positive."
  }
}

locals {
  map = { a = { b = 1 } }
}

resource "terraform_data" "constants" {
  input            = { a = [1 + 1, "x${"y"}", null], b = [for x in [1] : x] }
  triggers_replace = null

  provisioner "local-exec" {
    command = "echo ${self.id}"
    when    = create
  }
}

resource "terraform_data" "references" {
  count            = length(var.names)
  input            = [var.names[0], var.names[count.index], local.map.a["b"], path.module, terraform.workspace, var.names[0]]
  triggers_replace = upper("a")
  depends_on       = [terraform_data.constants, module.child]
}

resource "terraform_data" "instances" {
  for_each         = { a = 1 }
  input            = [terraform_data.references[0].output, terraform_data.references[*].id, module.child["a"].id, module.child, module.plain.value.a, each.key]
  triggers_replace = [data.tls_public_key.later.id, terraform_data.constants, var.secret]

  lifecycle {
    postcondition {
      condition     = self.id != ""
      error_message = "No id."
    }
  }
}

resource "random_id" "none" {
  count       = 0
  provider    = random.other
  byte_length = 2
}

resource "tls_private_key" "key" {
  algorithm   = "ED25519"
  ecdsa_curve = "P256"
  rsa_bits    = 2048
}

data "tls_public_key" "later" {
  private_key_pem = tls_private_key.key.private_key_pem
}

resource "tls_cert_request" "blocks" {
  private_key_pem = tls_private_key.key.private_key_pem

  subject {
    common_name = var.names[1]
  }
}

resource "tls_cert_request" "dynamic" {
  private_key_pem = tls_private_key.key.private_key_pem

  dynamic "subject" {
    for_each = [1]
    content {
      common_name = "a"
    }
  }
}

module "child" {
  source     = "./child"
  for_each   = toset(["a"])
  name       = each.key
  size       = 2
  providers  = { random = random.other }
  depends_on = [terraform_data.constants]
}

module "plain" {
  source = "./plain"
}

output "ids" {
  description = "Ids."
  value       = terraform_data.references[*].id
  depends_on  = [terraform_data.constants]
}

output "secret" {
  value     = var.secret
  sensitive = true
}

output "nothing" {
  value = null
}

output "unknown" {
  value = module.child["a"].id
}
