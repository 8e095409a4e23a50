resource "terraform_data" "a" {
  triggers_replace = 2
  lifecycle { prevent_destroy = true }
}
variable "l" { default = [] }
resource "terraform_data" "b" { input = [terraform_data.a.id, var.l[0]] }
