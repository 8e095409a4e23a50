# Names, container definitions and table settings that validation refuses in prose.
resource "aws_lb_target_group" "underscore" {
  name     = "my_group"
  port     = 80
  protocol = "HTTP"
  vpc_id   = "v"
}

resource "aws_lb_target_group" "final_hyphen" {
  name     = "group-"
  port     = 80
  protocol = "HTTP"
  vpc_id   = "v"
}

resource "aws_lb" "internal" {
  name    = "internal-x"
  subnets = ["a"]
}

resource "aws_lb" "underscore" {
  name    = "my_lb"
  subnets = ["a"]
}

resource "aws_lb" "first_hyphen" {
  name    = "-lb"
  subnets = ["a"]
}

resource "aws_security_group" "like_an_id" {
  name = "sg-web"
}

resource "aws_iam_role" "space" {
  name               = "my role"
  assume_role_policy = "{}"
}

resource "aws_db_instance" "underscore" {
  identifier     = "my_db"
  instance_class = "a"
}

resource "aws_db_instance" "two_hyphens" {
  identifier     = "my--db"
  instance_class = "a"
}

resource "aws_rds_cluster" "capital" {
  cluster_identifier = "My-db"
  engine             = "aurora-mysql"
}

resource "aws_kms_alias" "no_prefix" {
  name          = "main"
  target_key_id = "a"
}

resource "aws_kms_alias" "reserved" {
  name          = "alias/aws/main"
  target_key_id = "a"
}

resource "aws_acm_certificate" "final_dot" {
  domain_name       = "example.com."
  validation_method = "DNS"
}

resource "aws_dynamodb_table" "expiry_of_nothing" {
  name         = "abc"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }

  ttl {
    enabled = true
  }
}

resource "aws_dynamodb_table" "capacity_on_demand" {
  name          = "abc"
  billing_mode  = "PAY_PER_REQUEST"
  read_capacity = 1
  hash_key      = "id"

  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_dynamodb_table" "view_without_stream" {
  name         = "abc"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }

  stream_view_type = "NEW_IMAGE"
}

resource "aws_dynamodb_table" "stream_without_view" {
  name         = "abc"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }

  stream_enabled = true
}

resource "aws_ecs_task_definition" "no_list" {
  family                = "a"
  container_definitions = "{}"
}

resource "aws_ecs_task_definition" "quoted_size" {
  family                = "a"
  container_definitions = jsonencode([{ name = "a", cpu = "256" }])
}

resource "aws_ecs_task_definition" "bare_variable" {
  family                = "a"
  container_definitions = jsonencode([{ name = "a", environment = [{ name = "A", value = 1 }] }])
}

resource "aws_cloudwatch_log_group" "space" {
  name = "my logs"
}

resource "aws_lambda_function" "dot" {
  function_name = "my.fn"
  role          = "arn:aws:iam::123456789012:role/x"
  filename      = "a"
  handler       = "a"
  runtime       = "python3.12"
}
