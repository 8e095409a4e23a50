variable "size" { default = 8 }

variable "password" {
  default   = "long-enough"
  ephemeral = true
}

provider "aws" {
  region = "eu-west-1"
  default_tags { tags = { Team = "core" } }
}

data "aws_ami" "this" {
  owners = ["self"]
  filter {
    name   = "name"
    values = ["x"]
  }
}

data "aws_ssm_parameter" "this" { name = "/x" }

resource "aws_instance" "this" {
  ami           = data.aws_ami.this.id
  instance_type = "t3.micro"
  root_block_device { volume_size = var.size }
  ebs_block_device { device_name = "/dev/sdb" }
}

resource "aws_security_group" "this" {
  ingress {
    from_port = 1
    to_port   = 1
    protocol  = "6"
  }
}

resource "aws_ssm_parameter" "this" {
  name             = "/y"
  type             = "SecureString"
  value_wo         = var.password
  value_wo_version = 1
}

resource "aws_acm_certificate" "this" { domain_name = "example.com" }
