resource "terraform_data" "s" { count = 1 }
resource "terraform_data" "a" {
  lifecycle { replace_triggered_by = [terraform_data.s[3]] }
}
