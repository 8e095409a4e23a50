variable "typed" { type = string }

variable "name" {
  type    = string
  default = "declared"
}

variable "other" {
  type    = list(string)
  default = ["a"]
}

run "declared_in_the_file" {
  command = plan
  assert {
    condition     = var.typed == "7" && var.name == "automatic" && var.other == tolist(["a"])
    error_message = "The condition is false."
  }
}
