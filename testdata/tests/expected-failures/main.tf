variable "a" {
  default = 1
  validation {
    condition     = var.a > 0
    error_message = "a is positive."
  }
}

variable "b" {
  default = 1
  validation {
    condition     = var.b > 0
    error_message = "b is positive."
  }
}

variable "mode" { default = "" }

locals { twice = var.a * 2 }

resource "terraform_data" "uses_a" { input = var.a }

resource "terraform_data" "many" {
  count = 2
  lifecycle {
    precondition {
      condition     = var.mode != "all" && !(var.mode == "one" && count.index == 1)
      error_message = "Refused."
    }
  }
}

resource "terraform_data" "post" {
  input = var.mode
  lifecycle {
    postcondition {
      condition     = self.input != "post"
      error_message = "Refused."
    }
  }
}

resource "terraform_data" "late" { input = var.mode }

module "child" {
  source = "./child"
  mode   = var.mode
}

output "a" { value = var.a }

output "guarded" {
  value = 1
  precondition {
    condition     = var.mode != "output"
    error_message = "Refused."
  }
}

check "early" {
  assert {
    condition     = var.mode != "check"
    error_message = "The condition is false."
  }
}

check "late" {
  assert {
    condition     = var.mode != "late" || terraform_data.late.output != "late"
    error_message = "The condition is false."
  }
}
