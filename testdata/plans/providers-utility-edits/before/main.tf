resource "random_pet" "kept" {
  keepers = { a = "1" }
}

resource "random_id" "longer" {
  byte_length = 4
}

resource "random_string" "plain" {
  length = 8
}

resource "random_password" "db" {
  length = 8
}

resource "random_integer" "port" {
  min = 1
  max = 10
}

resource "random_shuffle" "zones" {
  input = ["a", "b"]
}

resource "random_uuid" "run" {
  keepers = { a = "1" }
}

resource "null_resource" "run" {
  triggers = { a = "1" }
}

resource "time_static" "given" {
  rfc3339 = "2020-02-03T04:05:06Z"
}

resource "time_offset" "later" {
  base_rfc3339 = "2020-01-31T00:00:00Z"
  offset_days  = 1
}

resource "time_rotating" "yearly" {
  rfc3339        = "2090-01-01T00:00:00Z"
  rotation_years = 1
}

resource "time_sleep" "short" {
  create_duration = "1ms"
}

resource "local_file" "note" {
  filename = "note.txt"
  content  = "one"
}

resource "cloudinit_config" "boot" {
  gzip          = false
  base64_encode = false

  part {
    content = "one"
  }
}
