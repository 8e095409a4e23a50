resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "terraform_data" "site" {
  for_each         = toset(["blue"])
  input            = aws_vpc.main.id
  triggers_replace = sensitive("token")
}

output "range" {
  value = aws_vpc.main.cidr_block
}

output "token" {
  value     = "token"
  sensitive = true
}
