module "m" {
  source = "./m"
  count  = 1
}

resource "terraform_data" "b" {
  triggers_replace = module.m[*].id
  lifecycle {
    create_before_destroy = true
  }
}
