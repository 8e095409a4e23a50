moved {
  from = terraform_data.a[var.k]
  to = terraform_data.b
}
