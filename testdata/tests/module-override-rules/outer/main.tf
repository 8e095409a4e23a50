variable "size" {
  validation {
    condition     = var.size > 0
    error_message = "Positive."
  }
}

module "inner" { source = "./inner" }

output "id" { value = module.inner.id }

output "secret" {
  value     = "s"
  sensitive = true
}
