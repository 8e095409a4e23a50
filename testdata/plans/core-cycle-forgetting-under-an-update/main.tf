removed {
  from = terraform_data.a
  lifecycle {
    destroy = false
  }
}

resource "terraform_data" "c" {
  input = 1
  lifecycle {
    create_before_destroy = true
  }
}
