resource "terraform_data" "new" {
}

resource "terraform_data" "counted" {
  count = 1
}

moved {
  from = terraform_data.old
  to   = terraform_data.new
}
