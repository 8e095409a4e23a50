removed {
  from = terraform_data.base
  lifecycle {
    destroy = false
  }
}
