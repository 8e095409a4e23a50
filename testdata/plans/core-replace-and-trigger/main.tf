resource "terraform_data" "s" { input = 2 }
resource "terraform_data" "a" {
  triggers_replace = 2
  lifecycle { replace_triggered_by = [terraform_data.s] }
}
resource "terraform_data" "b" { triggers_replace = 2 }
resource "terraform_data" "c" {
  lifecycle { replace_triggered_by = [terraform_data.s] }
}
