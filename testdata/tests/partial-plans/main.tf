variable "v" { default = 1 }

variable "n" { default = 1 }

locals { v = var.v }

resource "terraform_data" "a" { input = var.v }

resource "terraform_data" "b" {
  count = var.n
  input = var.v
  lifecycle { prevent_destroy = true }
}

output "a" { value = terraform_data.a.input }

output "b" { value = terraform_data.b[*].input }

output "v" { value = var.v }
