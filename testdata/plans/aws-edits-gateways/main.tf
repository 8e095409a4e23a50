provider "aws" {
  region = "us-east-1"
}

resource "aws_vpc" "a" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "a" {
  count             = 2
  vpc_id            = aws_vpc.a.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = ["us-east-1a", "us-east-1b"][count.index]
}

resource "aws_ec2_transit_gateway" "a" {
  description = "b"
}

resource "aws_ec2_transit_gateway_vpc_attachment" "a" {
  transit_gateway_id = aws_ec2_transit_gateway.a.id
  vpc_id             = aws_vpc.a.id
  subnet_ids         = aws_subnet.a[*].id
}

resource "aws_customer_gateway" "a" {
  bgp_asn    = 65001
  ip_address = "198.51.100.1"
  type       = "ipsec.1"
}

resource "aws_vpn_gateway" "a" {
  vpc_id = aws_vpc.a.id
}

resource "aws_route53_zone" "a" {
  name = "internal.example.com"
  vpc {
    vpc_id = aws_vpc.a.id
  }
  comment = "b"
}

resource "aws_ebs_volume" "a" {
  availability_zone = "us-east-1a"
  size              = 8
}

resource "aws_ebs_snapshot" "a" {
  volume_id   = aws_ebs_volume.a.id
  description = "b"
}
