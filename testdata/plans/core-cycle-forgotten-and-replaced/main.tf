removed {
  from = terraform_data.base
  lifecycle {
    destroy = false
  }
}

resource "terraform_data" "top" {
  triggers_replace = "alone"
  lifecycle {
    create_before_destroy = true
  }
}
