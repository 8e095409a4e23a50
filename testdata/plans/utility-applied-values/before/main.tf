# What the small providers compute at apply from their arguments alone. The output changes if a mock apply differs.
resource "time_offset" "mixed" {
  base_rfc3339   = "2023-01-31T10:00:00-08:00"
  offset_days    = 1
  offset_hours   = 15
  offset_months  = 1
  offset_years   = 1
  offset_seconds = -1
}

resource "time_rotating" "mixed" {
  rfc3339        = "2090-01-31T10:00:00Z"
  rotation_days  = 3
  rotation_hours = 5
}

resource "time_static" "given" {
  rfc3339 = "2020-02-29T01:02:03+01:00"
}

resource "local_file" "note" {
  filename       = "note.txt"
  content_base64 = "aMOpbGxv"
}

resource "cloudinit_config" "boot" {
  part {
    content = join("\n", [for n in range(200) : "echo step ${n * n}"])
  }
}

resource "random_integer" "only" {
  min = 7
  max = 7
}

resource "random_shuffle" "only" {
  input        = ["a"]
  result_count = 3
}

resource "random_string" "only" {
  length           = 4
  upper            = false
  lower            = false
  numeric          = false
  override_special = "x"
}

resource "tls_private_key" "key" {
  algorithm = "ED25519"
}

resource "tls_self_signed_cert" "own" {
  private_key_pem       = tls_private_key.key.private_key_pem
  validity_period_hours = 876000
  allowed_uses          = ["server_auth"]
}

locals {
  values = {
    offset   = "${time_offset.mixed.id} ${time_offset.mixed.rfc3339} ${time_offset.mixed.day} ${time_offset.mixed.hour} ${time_offset.mixed.unix}"
    rotating = "${time_rotating.mixed.id} ${time_rotating.mixed.rotation_rfc3339} ${time_rotating.mixed.day} ${time_rotating.mixed.unix}"
    static   = "${time_static.given.id} ${time_static.given.hour} ${time_static.given.unix}"
    file     = "${local_file.note.id} ${local_file.note.content_md5}"
    boot     = "${cloudinit_config.boot.id} ${md5(cloudinit_config.boot.rendered)}"
    random   = "${random_integer.only.id} ${random_shuffle.only.id} ${join("", random_shuffle.only.result)} ${random_string.only.id}"
    tls      = "${tls_self_signed_cert.own.key_algorithm} ${tls_self_signed_cert.own.max_path_length == null} ${split(" ", tls_private_key.key.public_key_openssh)[0]}"
  }
}

output "values" {
  value = local.values
}
