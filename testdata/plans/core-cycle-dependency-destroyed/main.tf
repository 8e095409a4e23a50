resource "terraform_data" "top" {
  triggers_replace = "alone"
  lifecycle {
    create_before_destroy = true
  }
}
