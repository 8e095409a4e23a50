resource "terraform_data" "a" {
  triggers_replace = 2
}

resource "terraform_data" "b" {
  input = terraform_data.a.id
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "c" {
  triggers_replace = 2
}

resource "terraform_data" "d" {
  input = terraform_data.c.id
  lifecycle {
    create_before_destroy = true
  }
}
