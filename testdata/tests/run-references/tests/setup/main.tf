output "word" { value = "setup" }

output "place" { value = "${path.module} ${path.root} ${terraform.workspace}" }
