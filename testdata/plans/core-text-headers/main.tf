# Each reason that a change's header can give.

resource "terraform_data" "new" {
  input = "kept"
}

resource "terraform_data" "new_edited" {
  input = 2
}

resource "terraform_data" "new_replaced" {
  triggers_replace = 2
}

moved {
  from = terraform_data.old
  to   = terraform_data.new
}

moved {
  from = terraform_data.old_edited
  to   = terraform_data.new_edited
}

moved {
  from = terraform_data.old_replaced
  to   = terraform_data.new_replaced
}

moved {
  from = terraform_data.lost
  to   = terraform_data.nowhere
}

resource "terraform_data" "was_single" {
  for_each = toset([])
}

resource "terraform_data" "was_counted" {}

resource "terraform_data" "was_keyed" {
  count = 0
}

resource "terraform_data" "follower" {
  lifecycle {
    replace_triggered_by = [terraform_data.new_edited]
  }
}

import {
  to = terraform_data.imported
  id = "one"
}

resource "terraform_data" "imported" {}

import {
  to = terraform_data.imported_edited
  id = "two"
}

resource "terraform_data" "imported_edited" {
  input = "a"
}

import {
  to = terraform_data.imported_replaced
  id = "three"
}

resource "terraform_data" "imported_replaced" {
  triggers_replace = "a"
}

data "local_file" "pending" {
  filename   = "note.txt"
  depends_on = [terraform_data.new_edited]
}

check "nested" {
  data "local_file" "checked" {
    filename = "note.txt"
  }

  assert {
    condition     = data.local_file.checked.filename != ""
    error_message = "The file has no name."
  }
}

output "secret" {
  value     = "b"
  sensitive = true
}

output "hidden" {
  value     = "a"
  sensitive = true
}

output "shown" {
  value = "a"
}
