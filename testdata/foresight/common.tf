# Every case in this folder is planned together with this file. A case starts with "## RULE ADDRESS". It is planned once
# with the first half of each «broken|sound» and must blame just that address, and once with the second and must be quiet.
# What comes before "-- then" is applied first.

provider "aws" {
  region = "us-east-1"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_vpc" "other" {
  cidr_block = "10.1.0.0/16"
}

resource "aws_subnet" "zone" {
  for_each = { a = 1, b = 2 }
  vpc_id = aws_vpc.main.id
  cidr_block = "10.0.${each.value}.0/24"
  availability_zone = "us-east-1${each.key}"
}

resource "aws_security_group" "main" {
  vpc_id = aws_vpc.main.id
}

locals {
  trust = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
