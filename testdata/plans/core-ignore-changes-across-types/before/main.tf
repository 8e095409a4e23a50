resource "terraform_data" "was_a_map" {
  input = tomap({ a = "old" })
}

resource "terraform_data" "was_sensitive" {
  input = sensitive(["old", 1])
}
