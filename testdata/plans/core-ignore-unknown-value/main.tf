resource "terraform_data" "s" { input = 2 }
resource "terraform_data" "a" {
  input = terraform_data.s.output
  triggers_replace = terraform_data.s.output
  lifecycle { ignore_changes = [input, triggers_replace] }
}
resource "terraform_data" "m" {
  input = terraform_data.s.output == 1 ? tomap({ a = "1" }) : tomap({ a = "2" })
  lifecycle { ignore_changes = [input["a"]] }
}
resource "terraform_data" "q" {
  input = 2
  lifecycle { ignore_changes = ["input"] }
}
resource "terraform_data" "all" {
  input = sensitive(2)
  lifecycle { ignore_changes = all }
}
