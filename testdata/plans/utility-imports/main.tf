# Importing a random value or a time takes it from the id.
import {
  to = random_id.adopted
  id = "web-,p-9hUg"
}

resource "random_id" "adopted" {
  prefix      = "web-"
  byte_length = 4
}

import {
  to = random_integer.adopted
  id = "15,1,50"
}

resource "random_integer" "adopted" {
  min = 1
  max = 50
}

import {
  to = random_string.adopted
  id = "a,bc"
}

resource "random_string" "adopted" {
  length = 4
}

import {
  to = time_static.adopted
  id = "2020-02-12T06:36:13Z"
}

resource "time_static" "adopted" {}

output "adopted" {
  value = [random_id.adopted.hex, random_id.adopted.dec, random_id.adopted.b64_std, random_integer.adopted.result, random_string.adopted.id, time_static.adopted.unix]
}
