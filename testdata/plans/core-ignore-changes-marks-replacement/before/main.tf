resource "terraform_data" "a" {
  input            = sensitive("old")
  triggers_replace = 1
}
