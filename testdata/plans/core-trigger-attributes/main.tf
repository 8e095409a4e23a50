resource "terraform_data" "s" { input = { a = 1, b = 2 } }
resource "terraform_data" "on_a" {
  lifecycle { replace_triggered_by = [terraform_data.s.input.a] }
}
resource "terraform_data" "on_b" {
  lifecycle { replace_triggered_by = [terraform_data.s.input.b] }
}
resource "terraform_data" "on_id" {
  lifecycle { replace_triggered_by = [terraform_data.s.id] }
}
resource "terraform_data" "on_output" {
  lifecycle { replace_triggered_by = [terraform_data.s.output] }
}
