variable "network" {
  type    = string
  default = "10.20.0.0/16"

  validation {
    condition     = try(contains(range(16, 21), tonumber(split("/", var.network)[1])), false)
    error_message = "The prefix length must be 16 to 20."
  }
}

provider "aws" {
  region = "eu-west-1"

  default_tags {
    tags = { Service = "web" }
  }
}

data "aws_availability_zones" "here" {}

data "aws_ami" "linux" {
  most_recent = true
  owners      = ["amazon"]

  filter {
    name   = "name"
    values = ["al2023-ami-*-arm64"]
  }
}

resource "aws_vpc" "main" {
  cidr_block = var.network
}

resource "aws_subnet" "app" {
  for_each = { a = 0, b = 1 }

  vpc_id            = aws_vpc.main.id
  cidr_block        = cidrsubnet(var.network, 4, each.value)
  availability_zone = data.aws_availability_zones.here.names[each.value]
}

resource "aws_instance" "web" {
  ami           = data.aws_ami.linux.id
  instance_type = "t4g.small"
  subnet_id     = aws_subnet.app["a"].id

  lifecycle {
    precondition {
      condition     = data.aws_ami.linux.architecture == "arm64"
      error_message = "A t4g instance needs an arm64 image."
    }

    postcondition {
      condition     = startswith(self.private_ip, "10.")
      error_message = "The server needs an address in 10.0.0.0/8."
    }
  }
}

resource "aws_ebs_volume" "uploads" {
  availability_zone = aws_instance.web.availability_zone
  size              = 100
}

output "address" {
  value = aws_instance.web.private_ip
}
