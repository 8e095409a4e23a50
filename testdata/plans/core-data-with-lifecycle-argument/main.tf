data "terraform_remote_state" "s" {
  backend = "local"
  lifecycle { prevent_destroy = true }
}
