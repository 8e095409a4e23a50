resource "terraform_data" "kept" {}
resource "terraform_data" "gone" {
  lifecycle { prevent_destroy = true }
}
