# Arguments that pass validation, and that the provider refuses when it plans them.
resource "aws_lb_target_group" "checked_by_tcp" {
  port     = 80
  protocol = "HTTP"
  vpc_id   = "v"

  health_check {
    protocol = "TCP"
  }
}

resource "aws_lb_target_group" "tcp_with_path" {
  port     = 80
  protocol = "TCP"
  vpc_id   = "v"

  health_check {
    protocol = "TCP"
    path     = "/"
  }
}

resource "aws_lb_target_group" "no_port" {
  protocol = "HTTP"
  vpc_id   = "v"
}

resource "aws_lb_listener" "no_response" {
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/a/1"

  default_action {
    type = "fixed-response"
  }
}

resource "aws_lb_listener_rule" "no_target" {
  listener_arn = "arn:aws:iam::123456789012:role/x"

  action {
    type = "forward"
  }

  condition {
    path_pattern {
      values = ["/"]
    }
  }
}

resource "aws_db_instance" "blue_green" {
  instance_class = "a"

  blue_green_update {
    enabled = true
  }

  engine = "oracle-ee"
}

resource "aws_dynamodb_table" "keys_unmatched" {
  name         = "abc"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "x"
    type = "S"
  }
}

resource "aws_cloudwatch_metric_alarm" "no_statistic" {
  alarm_name          = "a"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  metric_name         = "a"
}

resource "aws_sqs_queue" "fifo_name" {
  name = "a.fifo"
}

resource "aws_ebs_volume" "iops_without_type" {
  availability_zone = "a"
  size              = 1
  iops              = 100
}

resource "aws_ebs_volume" "no_iops" {
  availability_zone = "a"
  size              = 1
  type              = "io1"
}

resource "aws_instance" "null_group" {
  ami             = "a"
  instance_type   = "a"
  subnet_id       = "a"
  security_groups = [null]
}

resource "aws_instance" "other_partition" {
  ami           = "a"
  instance_type = "a"
  region        = "cn-north-1"
}

resource "aws_nat_gateway" "private_with_address" {
  subnet_id                = "a"
  connectivity_type        = "private"
  secondary_allocation_ids = ["a"]
}

resource "aws_eks_cluster" "half_automatic" {
  name     = "a"
  role_arn = "arn:aws:iam::123456789012:role/x"

  vpc_config {
    subnet_ids = ["a"]
  }

  compute_config {
    enabled = true
  }
}

resource "aws_elasticache_replication_group" "lone_failover" {
  replication_group_id       = "AB"
  description                = "a"
  automatic_failover_enabled = true
  num_cache_clusters         = 1
}
