import {
  to = random_integer.this
  id = "3,1,5"
}

resource "random_integer" "this" {
  min = 1
  max = 5
}
