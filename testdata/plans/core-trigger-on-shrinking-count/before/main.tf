resource "terraform_data" "a" {
  count = 2
}

resource "terraform_data" "c" {
  lifecycle {
    replace_triggered_by = [terraform_data.a]
  }
}

resource "terraform_data" "d" {
  count = 2
}

resource "terraform_data" "e" {
  lifecycle {
    replace_triggered_by = [terraform_data.d]
  }
}
