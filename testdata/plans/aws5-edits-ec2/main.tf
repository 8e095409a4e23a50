# Edits to instances, volumes, interfaces and launch templates.
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "a" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.1.0/24"
  availability_zone = "us-east-1a"
}

resource "aws_subnet" "b" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.2.0/24"
  availability_zone = "us-east-1b"
}

resource "aws_subnet" "c" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.3.0/24"
  availability_zone = "us-east-1c"
}

resource "aws_security_group" "one" {
  name   = "one"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "two" {
  name   = "two"
  vpc_id = aws_vpc.main.id
}

resource "aws_instance" "resized" {
  ami                    = "ami-12c6146b"
  subnet_id              = aws_subnet.a.id
  instance_type          = "t3.large"
  vpc_security_group_ids = [aws_security_group.two.id]

  root_block_device {
    volume_size = 40
  }
}

resource "aws_instance" "to_arm" {
  ami           = "ami-12c6146b"
  subnet_id     = aws_subnet.a.id
  instance_type = "m6g.large"
}

resource "aws_instance" "script" {
  ami           = "ami-12c6146b"
  subnet_id     = aws_subnet.a.id
  instance_type = "t3.micro"
  user_data     = "echo two"
}

resource "aws_instance" "script_replaces" {
  ami                         = "ami-12c6146b"
  subnet_id                   = aws_subnet.a.id
  instance_type               = "t3.micro"
  user_data_base64            = base64encode("echo two")
  user_data_replace_on_change = true
}

resource "aws_instance" "disks" {
  ami           = "ami-12c6146b"
  subnet_id     = aws_subnet.a.id
  instance_type = "t3.micro"

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 20
  }

  metadata_options {
    http_tokens = "required"
  }
}

resource "aws_instance" "encrypted" {
  ami           = "ami-12c6146b"
  subnet_id     = aws_subnet.a.id
  instance_type = "t3.micro"

  root_block_device {
    volume_size = 20
    encrypted   = true
  }
}

resource "aws_ebs_volume" "data" {
  availability_zone = "us-east-1a"
  size              = 20
  type              = "gp3"
  throughput        = 200
}

resource "aws_ebs_volume" "fast" {
  availability_zone = "us-east-1a"
  size              = 10
  type              = "io2"
  iops              = 1000
  encrypted         = true
}

resource "aws_volume_attachment" "data" {
  device_name = "/dev/sdi"
  volume_id   = aws_ebs_volume.data.id
  instance_id = aws_instance.script.id
}

resource "aws_network_interface" "counted" {
  subnet_id         = aws_subnet.a.id
  private_ips_count = 2
  security_groups   = [aws_security_group.one.id]
}

resource "aws_network_interface" "fixed" {
  subnet_id   = aws_subnet.a.id
  private_ips = ["10.0.1.51"]
}

resource "aws_network_interface" "more" {
  subnet_id   = aws_subnet.a.id
  private_ips = ["10.0.1.60", "10.0.1.61"]
}

resource "aws_eip" "web" {
  domain   = "vpc"
  instance = aws_instance.resized.id
}

resource "aws_key_pair" "admin" {
  key_name   = "admin"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGb0ZIwFqcIkZC6DpCy0SmB2kZ9a0hQ1pZ3YyJ6xQ7dE admin\n"
}

resource "aws_launch_template" "web" {
  name                   = "web"
  image_id               = "ami-12c6146b"
  instance_type          = "t3.micro"
  update_default_version = true

  block_device_mappings {
    device_name = "/dev/xvda"

    ebs {
      volume_size           = 30
      encrypted             = true
      delete_on_termination = true
    }
  }

  network_interfaces {
    associate_public_ip_address = false
    security_groups             = [aws_security_group.one.id]
  }

  metadata_options {
    http_tokens = "required"
  }

  monitoring {
    enabled = true
  }

  tag_specifications {
    resource_type = "instance"
    tags          = { Name = "web" }
  }
}

resource "aws_launch_template" "described" {
  name_prefix = "described"
  image_id    = "ami-12c6146b"
  description = "two"
}

resource "aws_launch_template" "tagged" {
  name     = "tagged"
  image_id = "ami-12c6146b"
  tags     = { Team = "web" }
}
