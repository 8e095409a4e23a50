variable "input" { default = "a" }

resource "terraform_data" "this" { input = var.input }

output "id" { value = terraform_data.this.id }

output "input" { value = var.input }

output "nothing" { value = null }

output "secret" {
  value     = "hidden"
  sensitive = true
}

output "mixed" { value = { known = 1, id = terraform_data.this.id } }

output "list" { value = tolist(["a"]) }
