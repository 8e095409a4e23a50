resource "terraform_data" "old" {
  input = "kept"
}

resource "terraform_data" "old_edited" {
  input = 1
}

resource "terraform_data" "old_replaced" {
  triggers_replace = 1
}

resource "terraform_data" "lost" {}

resource "terraform_data" "was_single" {}

resource "terraform_data" "was_counted" {
  count = 2
}

resource "terraform_data" "was_keyed" {
  for_each = toset(["a"])
}

resource "terraform_data" "follower" {}

output "secret" {
  value     = "a"
  sensitive = true
}

output "hidden" {
  value = "a"
}

output "shown" {
  value     = "a"
  sensitive = true
}

output "gone" {
  value     = "a"
  sensitive = true
}
