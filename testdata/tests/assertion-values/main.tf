variable "secret" {
  default   = "s"
  sensitive = true
}

variable "token" {
  default   = "t"
  ephemeral = true
}

locals { word = "true" }

resource "terraform_data" "this" { input = 1 }

resource "terraform_data" "none" { count = 0 }

module "child" { source = "./child" }

output "token" {
  value     = var.token
  ephemeral = true
}

check "fine" {
  assert {
    condition     = local.word != ""
    error_message = "The condition is false."
  }
}
