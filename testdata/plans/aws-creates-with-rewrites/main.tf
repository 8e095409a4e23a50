# New resources whose planned values differ from those that are written.
resource "aws_lb_target_group" "lambda" {
  target_type      = "lambda"
  port             = 80
  protocol         = "HTTP"
  vpc_id           = "v"
  protocol_version = "HTTP1"

  health_check {
    port = "81"
  }
}

resource "aws_lb_target_group" "tcp" {
  port     = 80
  protocol = "TCP"
  vpc_id   = "v"

  health_check {
    path = "/"
  }

  stickiness {
    type = "source_ip"
  }
}

resource "aws_lb_listener" "authenticated" {
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/a/1"
  protocol          = "https"

  default_action {
    type = "authenticate-oidc"

    authenticate_oidc {
      authorization_endpoint = "a"
      client_id              = "a"
      client_secret          = "a"
      issuer                 = "a"
      token_endpoint         = "a"
      user_info_endpoint     = "a"
    }
  }

  default_action {
    type = "authenticate-cognito"

    authenticate_cognito {
      user_pool_arn       = "arn:aws:iam::123456789012:role/x"
      user_pool_client_id = "a"
      user_pool_domain    = "a"
    }
  }
}

resource "aws_lb_listener" "fixed" {
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/a/1"

  default_action {
    type = "fixed-response"

    fixed_response {
      content_type = "text/plain"
    }
  }
}

resource "aws_lb_listener_rule" "authenticated" {
  listener_arn = "arn:aws:iam::123456789012:role/x"

  action {
    type = "authenticate-oidc"

    authenticate_oidc {
      authorization_endpoint = "a"
      client_id              = "a"
      client_secret          = "a"
      issuer                 = "a"
      token_endpoint         = "a"
      user_info_endpoint     = "a"
    }
  }

  action {
    type = "fixed-response"

    fixed_response {
      content_type = "text/plain"
    }
  }

  condition {
    path_pattern {
      values = ["/"]
    }
  }
}

resource "aws_security_group" "no_rules" {
  ingress = []
  egress  = []
}

resource "aws_dynamodb_table" "no_stream" {
  name          = "abc"
  billing_mode  = "PAY_PER_REQUEST"
  read_capacity = 0
  hash_key      = "id"

  attribute {
    name = "id"
    type = "S"
  }

  stream_enabled   = false
  stream_view_type = "NEW_IMAGE"
}

resource "aws_dynamodb_table" "key_schema" {
  name           = "abc"
  read_capacity  = 1
  write_capacity = 1
  hash_key       = "id"

  attribute {
    name = "id"
    type = "S"
  }

  global_secondary_index {
    name            = "i"
    projection_type = "ALL"

    key_schema {
      attribute_name = "id"
      key_type       = "HASH"
    }
  }
}

resource "aws_ecs_task_definition" "untidy" {
  family                = "a"
  container_definitions = jsonencode([{ name = "b", essential = false, bogus = 1, memory = 0, secrets = [{ name = "Z", valueFrom = "z" }, { name = "A", valueFrom = "a" }], logConfiguration = { logDriver = "awslogs", options = { B = "1" } }, ulimits = [{ name = "nofile", softLimit = 0, hardLimit = 1 }], portMappings = [{ containerPort = 1, hostPort = 0, protocol = "tcp" }], healthCheck = { command = ["a"] }, linuxParameters = {}, user = "" }, { name = "a" }])
}

resource "aws_cloudwatch_event_rule" "pattern" {
  event_pattern = "{ \"b\": \"<&>\", \"a\": 1 }"
}

resource "aws_lambda_function" "null_variable" {
  function_name = "a"
  role          = "arn:aws:iam::123456789012:role/x"
  filename      = "a"
  handler       = "a"
  runtime       = "python3.12"
  publish       = true

  logging_config {
    log_format = "Text"
  }

  environment {
    variables = { A = null }
  }

  tracing_config {
    mode = "Active"
  }
}

resource "aws_sqs_queue" "managed_key" {
  name                              = "a"
  sqs_managed_sse_enabled           = true
  kms_data_key_reuse_period_seconds = 600
}

resource "aws_ssm_parameter" "insecure" {
  name           = "a"
  type           = "String"
  insecure_value = "a"
}

resource "aws_ssm_parameter" "write_only" {
  name             = "a"
  type             = "String"
  value_wo         = "a"
  value_wo_version = 1
}

resource "aws_instance" "disks" {
  ami           = "a"
  instance_type = "a"
  user_data     = "aGk="

  root_block_device {
    volume_type = "gp2"
    iops        = 0
  }

  ebs_block_device {
    device_name = "a"
    tags        = { a = "b" }
  }

  ephemeral_block_device {
    device_name = "b"
  }

  credit_specification {
    cpu_credits = "standard"
  }
}

resource "aws_autoscaling_group" "by_name" {
  min_size           = 0
  max_size           = 1
  availability_zones = ["a"]

  launch_template {
    name = "abc"
  }

  warm_pool {
  }

  instance_maintenance_policy {
    min_healthy_percentage = -1
    max_healthy_percentage = -1
  }
}

resource "aws_ecs_service" "idle_triggers" {
  name           = "a"
  triggers       = { a = "b" }
  propagate_tags = "NONE"

  deployment_controller {
  }

  ordered_placement_strategy {
    type  = "spread"
    field = "host"
  }

  ordered_placement_strategy {
    type  = "binpack"
    field = "CPU"
  }
}

resource "aws_ecs_service" "triggers" {
  name                 = "a"
  triggers             = { a = "b" }
  force_new_deployment = true

  load_balancer {
    container_name = "a"
    container_port = 1
  }
}

resource "aws_s3_bucket_website_configuration" "routed" {
  bucket = "a"

  index_document {
    suffix = "a"
  }

  routing_rules = "[ {\"b\":1} ]"
}

resource "aws_route53_zone" "capitals" {
  name = "Example.COM."
}

resource "aws_wafv2_web_acl" "managed" {
  name  = "a"
  scope = "REGIONAL"

  default_action {
    allow {
    }
  }

  visibility_config {
    cloudwatch_metrics_enabled = true
    metric_name                = "a"
    sampled_requests_enabled   = true
  }

  rule {
    name     = "a"
    priority = 1

    override_action {
      none {
      }
    }

    statement {
      managed_rule_group_statement {
        name        = "a"
        vendor_name = "AWS"

        rule_action_override {
          name = "a"

          action_to_use {
            count {
            }
          }
        }

        scope_down_statement {
          byte_match_statement {
            positional_constraint = "EXACTLY"
            search_string         = "a"

            field_to_match {
              uri_path {
              }
            }

            text_transformation {
              priority = 0
              type     = "NONE"
            }
          }
        }
      }
    }

    visibility_config {
      cloudwatch_metrics_enabled = true
      metric_name                = "a"
      sampled_requests_enabled   = true
    }
  }
}
