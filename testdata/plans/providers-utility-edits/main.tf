# Edits to resources of the random, null, time, local and cloudinit providers.
resource "random_pet" "kept" {
  keepers = { a = "1", b = null }
}

resource "random_id" "longer" {
  byte_length = 8
}

resource "random_string" "plain" {
  length  = 8
  numeric = false
}

resource "random_password" "db" {
  length           = 8
  special          = true
  override_special = "!"
}

resource "random_integer" "port" {
  min     = 1
  max     = 10
  keepers = { a = null }
}

resource "random_shuffle" "zones" {
  input = ["b", "a"]
}

resource "random_uuid" "run" {
}

resource "null_resource" "run" {
  triggers = { a = "1", b = null }
}

resource "time_static" "given" {
  rfc3339 = "2021-02-03T04:05:06Z"
}

resource "time_offset" "later" {
  base_rfc3339 = "2020-01-31T00:00:00Z"
  offset_days  = 40
}

resource "time_rotating" "yearly" {
  rfc3339        = "2090-01-01T00:00:00Z"
  rotation_years = 2
}

resource "time_sleep" "short" {
  create_duration = "2ms"
}

resource "local_file" "note" {
  filename = "note.txt"
  content  = "two"
}

resource "cloudinit_config" "boot" {
  gzip          = false
  base64_encode = false

  part {
    content = "two"
  }
}

resource "tls_private_key" "new" {
  algorithm = "ED25519"
}

resource "tls_self_signed_cert" "new" {
  private_key_pem       = tls_private_key.new.private_key_pem
  validity_period_hours = 1
  allowed_uses          = ["server_auth"]

  subject {
    common_name = "example.com"
  }
}
