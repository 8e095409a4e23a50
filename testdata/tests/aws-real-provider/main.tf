variable "cidr" { default = "10.0.0.0/16" }

data "aws_region" "this" {}

resource "aws_vpc" "this" { cidr_block = var.cidr }

output "id" { value = aws_vpc.this.id }
