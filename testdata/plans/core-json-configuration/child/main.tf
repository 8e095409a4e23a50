terraform {
  required_providers {
    random = { source = "hashicorp/random", version = ">= 3.0" }
  }
}

variable "name" {}

variable "size" {
  type = number

  validation {
    condition     = var.size > 0
    error_message = "Not positive."
  }
}

resource "random_id" "this" {
  byte_length = var.size
}

resource "null_resource" "implied" {}

module "leaf" {
  source = "./leaf"
  count  = 1
}

output "id" {
  value = random_id.this.hex
}
