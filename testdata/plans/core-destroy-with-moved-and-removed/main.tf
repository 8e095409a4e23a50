resource "terraform_data" "b" {}
moved {
  from = terraform_data.a
  to = terraform_data.b
}
removed {
  from = terraform_data.c
  lifecycle { destroy = false }
}
