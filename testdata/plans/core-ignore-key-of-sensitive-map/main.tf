resource "terraform_data" "a" {
  input = sensitive(tomap({ a = 1 }))
  lifecycle {
    ignore_changes = [input["c"]]
  }
}
