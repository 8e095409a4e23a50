resource "terraform_data" "r" {}
variable "a" {
  default = "x"
  validation {
    condition = var.a == "y"
    error_message = "Not ${terraform_data.r.id}."
  }
}
