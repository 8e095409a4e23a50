# Typed lists and maps, and strings that force replacement, in a diff.

resource "terraform_data" "token" {
  triggers_replace = 0
}

resource "random_shuffle" "list" {
  input   = ["a", "b", "c", "d", "e", ""]
  keepers = { a = "1", "long key" = "2", c = "3", d = "" }
}

resource "random_password" "secret" {
  length  = 8
  keepers = { a = "1" }
}

resource "null_resource" "map" {
  triggers = { a = "x\ny", j = jsonencode({ a = 1 }), s = "x" }
}

resource "null_resource" "map_removed" {
  triggers = { a = "x" }
}

resource "local_file" "lines" {
  filename = "lines.txt"
  content  = "a\nb\n"
}

resource "local_file" "json" {
  filename = "object.json"
  content  = jsonencode({ a = 0, b = "" })
}

resource "local_file" "spaces" {
  filename = "spaces.json"
  content  = "[1, 2]"
}

resource "local_sensitive_file" "secret" {
  filename = "secret.txt"
  content  = "v0"
}
