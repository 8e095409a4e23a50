# Typed lists and maps, and strings that force replacement, in a diff.

resource "terraform_data" "token" {
  triggers_replace = 1
}

resource "random_shuffle" "list" {
  input   = ["a", "b", "x", "y", "d", "e", ""]
  keepers = { a = "2", c = "3", e = "", f = null }
}

resource "random_password" "secret" {
  length  = 9
  keepers = { a = terraform_data.token.id }
}

resource "null_resource" "map" {
  triggers = { a = "x\nz", j = jsonencode({ a = 2 }), s = sensitive("x") }
}

resource "null_resource" "map_removed" {
  triggers = null
}

resource "local_file" "lines" {
  filename = "lines.txt"
  content  = "a\nc\n"
}

resource "local_file" "json" {
  filename = "object.json"
  content  = jsonencode({ a = 1, b = "" })
}

resource "local_file" "spaces" {
  filename = "spaces.json"
  content  = "[1,2]"
}

resource "local_sensitive_file" "secret" {
  filename = "secret.txt"
  content  = "v1"
}
