output "a" { description = "x" }
