resource "terraform_data" "s" { count = 0 }
resource "terraform_data" "a" {
  lifecycle { replace_triggered_by = [terraform_data.s] }
}
