resource "terraform_data" "was_a_map" {
  input = { a = "new" }
  lifecycle {
    ignore_changes = [input.a]
  }
}

resource "terraform_data" "was_sensitive" {
  input = ["new", 2]
  lifecycle {
    ignore_changes = [input[0]]
  }
}
