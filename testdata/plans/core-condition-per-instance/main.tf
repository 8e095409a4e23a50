resource "terraform_data" "a" {
  for_each = { a = 1, b = 2, c = 3 }
  input = each.value
  lifecycle {
    precondition {
      condition = each.value < 3
      error_message = "No."
    }
    postcondition {
      condition = self.input > 1
      error_message = "No."
    }
  }
}
