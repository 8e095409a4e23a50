resource "terraform_data" "b" {
  count = 2
}

resource "terraform_data" "c" {
  lifecycle {
    replace_triggered_by = [terraform_data.b[1]]
  }
}

moved {
  from = terraform_data.a
  to   = terraform_data.b
}
