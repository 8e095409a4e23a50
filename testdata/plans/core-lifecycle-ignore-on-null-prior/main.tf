resource "terraform_data" "a" {
  input = { x = 1 }
  lifecycle { ignore_changes = [input.x] }
}
resource "terraform_data" "b" {
  input = tomap({ x = 1 })
  lifecycle { ignore_changes = [input["x"]] }
}
resource "terraform_data" "c" {
  lifecycle { ignore_changes = [input["x"]] }
}
