resource "terraform_data" "none" {
  count = 0
}

resource "terraform_data" "a" {
  count = 1

  lifecycle {
    replace_triggered_by = [terraform_data.none]

    precondition {
      condition     = count.index > 0
      error_message = "Not reached."
    }
  }
}
