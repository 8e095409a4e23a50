resource "random_string" "this" { length = 3 }

output "result" { value = random_string.this.result }
