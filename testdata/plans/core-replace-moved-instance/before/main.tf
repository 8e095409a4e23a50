resource "terraform_data" "a" {
  count = 2
}

resource "terraform_data" "c" {
  lifecycle {
    replace_triggered_by = [terraform_data.a[1]]
  }
}
