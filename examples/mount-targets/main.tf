resource "aws_vpc" "main" {
  cidr_block = "10.40.0.0/16"
}

resource "aws_subnet" "private" {
  for_each = { a = 1, b = 2 }

  vpc_id            = aws_vpc.main.id
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 8, each.value)
  availability_zone = "us-east-1${each.key}"
}

resource "aws_efs_file_system" "data" {
  count = 2
}

locals {
  mounts = setproduct(aws_efs_file_system.data[*].id, values(aws_subnet.private)[*].id)
}

resource "aws_efs_mount_target" "data" {
  for_each = { for pair in local.mounts : "${pair[0]}:${pair[1]}" => pair }

  file_system_id = each.value[0]
  subnet_id      = each.value[1]
}
