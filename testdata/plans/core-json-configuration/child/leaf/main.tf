resource "random_id" "this" {
  byte_length = 1
}

resource "tls_private_key" "inherited" {
  algorithm   = "ED25519"
  ecdsa_curve = "P256"
  rsa_bits    = 2048
}
