resource "time_static" "now" {}

output "year" { value = time_static.now.year }
