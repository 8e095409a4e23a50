provider "time" {
  alias = "own"
}

resource "time_static" "this" {
  provider = time.own
}

output "value" {
  value = { a = 1 }
}
