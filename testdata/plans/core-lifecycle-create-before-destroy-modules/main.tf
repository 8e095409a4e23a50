module "base" { source = "./m" }
resource "terraform_data" "other" { triggers_replace = 2 }
resource "terraform_data" "top" {
  triggers_replace = module.base.id
  depends_on = [terraform_data.other]
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "below" { triggers_replace = terraform_data.top.id }
