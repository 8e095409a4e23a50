removed {
  from = terraform_data.a
  lifecycle {
    destroy = false
  }
}

resource "terraform_data" "c" {

  lifecycle {
    create_before_destroy = true
  }
}
