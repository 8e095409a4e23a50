variable "mode" { default = "" }

variable "size" {
  default = 1
  validation {
    condition     = var.size < 5
    error_message = "Too large."
  }
}

resource "terraform_data" "first" {
  input = var.mode
  lifecycle {
    postcondition {
      condition     = self.output != "post"
      error_message = "Refused."
    }
  }
}

resource "terraform_data" "second" {
  input = terraform_data.first.output
  lifecycle {
    precondition {
      condition     = terraform_data.first.output != "pre"
      error_message = "Refused."
    }
  }
}

check "state" {
  data "terraform_remote_state" "other" {
    backend = "local"
    config  = { path = var.mode == "data" ? "nowhere" : "other.json" }
  }
  assert {
    condition     = data.terraform_remote_state.other.backend == "local"
    error_message = "The condition is false."
  }
}

output "late" {
  value = terraform_data.second.output
  precondition {
    condition     = terraform_data.second.output != "output"
    error_message = "Refused."
  }
}
