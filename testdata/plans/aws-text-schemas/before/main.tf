# Sets, nested blocks and write-only arguments in a diff.

provider "aws" {
  region = "us-east-1"
}

resource "terraform_data" "token" {
  triggers_replace = 0
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "main", Team = "a", Gone = "x" }
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.main.id
  tags   = { Name = "web" }

  ingress {
    from_port   = 22
    to_port     = 22
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }

  ingress {
    from_port   = 80
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
}

resource "aws_dynamodb_table" "blocks" {
  name         = "blocks"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "a"
  range_key    = "r"

  attribute {
    name = "a"
    type = "S"
  }

  attribute {
    name = "r"
    type = "S"
  }

  ttl {
    attribute_name = "t0"
    enabled        = true
  }
}

resource "aws_ecr_repository" "forced" {
  name = "forced"

  encryption_configuration {
    encryption_type = "AES256"
  }

  image_scanning_configuration {
    scan_on_push = true
  }
}

resource "aws_ecr_repository" "marked" {
  name = "marked"

  image_scanning_configuration {
    scan_on_push = true
  }
}

resource "aws_ssm_parameter" "edited" {
  name             = "edited"
  type             = "SecureString"
  value_wo         = "secret"
  value_wo_version = 1
}

resource "aws_ssm_parameter" "old" {
  name             = "old"
  type             = "SecureString"
  value_wo         = "secret"
  value_wo_version = 1
}

resource "aws_ssm_parameter" "described" {
  name        = "described"
  type        = "String"
  value       = "plain"
  description = "text"
}

resource "aws_cloudwatch_metric_alarm" "sets" {
  alarm_name          = "sets"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  metric_name         = "m"
  namespace           = "n"
  period              = 60
  statistic           = "Sum"
  alarm_actions       = [for name in ["a", "b", "c"] : "arn:aws:sns:us-east-1:123456789012:${name}"]
  ok_actions          = ["arn:aws:sns:us-east-1:123456789012:a", "arn:aws:sns:us-east-1:123456789012:b"]
}

resource "aws_ec2_managed_prefix_list" "secret_blocks" {
  name           = "secret"
  address_family = "IPv4"
  max_entries    = 5

  entry {
    cidr = "10.0.0.0/8"
  }
}

resource "aws_security_group" "json_to_text" {
  name        = "json"
  description = "[1]"
  vpc_id      = aws_vpc.main.id
}

resource "aws_s3_bucket" "site" {
  bucket = "site"
}

resource "aws_s3_bucket_cors_configuration" "marked" {
  bucket = aws_s3_bucket.site.id

  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["a"]
  }
}

resource "aws_launch_template" "lists" {
  name                   = "lists"
  vpc_security_group_ids = ["sg-1"]

  dynamic "block_device_mappings" {
    for_each = ["a", "b", "c"]
    content {
      device_name = block_device_mappings.value
      ebs {
        volume_size = 8
      }
    }
  }

  tag_specifications {
    resource_type = "instance"
    tags          = { a = "1", b = "0" }
  }
}

resource "aws_lb_target_group" "blocks" {
  name     = "blocks"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id
}
