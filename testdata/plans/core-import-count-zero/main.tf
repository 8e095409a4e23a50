resource "terraform_data" "a" { count = 0 }
import {
  to = terraform_data.a[0]
  id = "x"
}
