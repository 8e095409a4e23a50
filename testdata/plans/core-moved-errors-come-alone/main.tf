variable "size" {
  default = 1
}

resource "terraform_data" "b" {
  lifecycle {
    precondition {
      condition     = var.size > 1
      error_message = "Too small."
    }
  }
}

moved {
  from = terraform_data.a
  to   = terraform_data.a
}

moved {
  from = terraform_data.a
  to   = terraform_data.b
}
