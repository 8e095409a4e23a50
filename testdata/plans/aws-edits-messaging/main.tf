# Edits to queues, topics, event rules, logs and alarms.
resource "aws_sqs_queue" "dead" {
  name                              = "dead"
  kms_master_key_id                 = "alias/aws/sqs"
  kms_data_key_reuse_period_seconds = 600
}

resource "aws_sqs_queue" "jobs" {
  name                              = "jobs"
  kms_data_key_reuse_period_seconds = 600
  redrive_policy                    = jsonencode({ deadLetterTargetArn = aws_sqs_queue.dead.arn, maxReceiveCount = 5 })
}

resource "aws_sqs_queue" "ordered" {
  name                        = "ordered.fifo"
  fifo_queue                  = true
  content_based_deduplication = true
}

resource "aws_sqs_queue_policy" "jobs" {
  queue_url = aws_sqs_queue.jobs.id
  policy    = jsonencode({ Version = "2012-10-17", Statement = { Sid = "", Effect = "Allow", Principal = { AWS = ["123456789012"] }, Action = ["sqs:List*", "sqs:Get*"], Resource = ["*"] } })
}

resource "aws_sns_topic" "alerts" {
  name            = "alerts"
  display_name    = "Alerts"
  delivery_policy = "{ \"http\": { \"disableSubscriptionOverrides\": false } }"
}

resource "aws_sns_topic" "ordered" {
  name       = "ordered.fifo"
  fifo_topic = true
}

resource "aws_sns_topic_policy" "alerts" {
  arn    = aws_sns_topic.alerts.arn
  policy = jsonencode({ Version = "2012-10-17", Statement = { Sid = "", Effect = "Allow", Principal = { AWS = ["123456789012"] }, Action = ["sns:List*", "sns:Get*"], Resource = ["*"] } })
}

resource "aws_sns_topic_subscription" "jobs" {
  topic_arn            = aws_sns_topic.alerts.arn
  protocol             = "sqs"
  endpoint             = aws_sqs_queue.jobs.arn
  raw_message_delivery = true
}

resource "aws_sns_topic_subscription" "dead" {
  topic_arn     = aws_sns_topic.alerts.arn
  protocol      = "sqs"
  endpoint      = aws_sqs_queue.dead.arn
  filter_policy = "{ \"size\": [{ \"numeric\": [\">\", 1.0] }] }"
}

resource "aws_cloudwatch_event_bus" "shop" {
  name        = "shop"
  description = "Shop"
}

resource "aws_cloudwatch_event_rule" "orders" {
  name          = "orders"
  event_pattern = jsonencode({ source = ["shop"], detail = { total = [{ numeric = [">", 10] }] } })
  state         = "DISABLED"
}

resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "nightly"
  schedule_expression = "rate(1 day)"
}

resource "aws_cloudwatch_event_target" "orders" {
  rule  = aws_cloudwatch_event_rule.orders.name
  arn   = aws_sqs_queue.jobs.arn
  input = "{ \"b\": 1, \"a\": 2 }"

  retry_policy {
    maximum_retry_attempts = 3
  }
}

resource "aws_cloudwatch_log_group" "app" {
  name              = "app"
  retention_in_days = 30
}

resource "aws_cloudwatch_log_group" "rare" {
  name            = "rare"
  log_group_class = "INFREQUENT_ACCESS"
}

resource "aws_cloudwatch_log_metric_filter" "errors" {
  name           = "errors"
  log_group_name = aws_cloudwatch_log_group.app.name
  pattern        = " ERROR \n"

  metric_transformation {
    name          = "Errors"
    namespace     = "App"
    value         = "1"
    default_value = 0
  }
}

resource "aws_cloudwatch_log_resource_policy" "app" {
  policy_name     = "app"
  policy_document = jsonencode({ Version = "2012-10-17", Statement = { Sid = "", Effect = "Allow", Principal = { AWS = ["123456789012"] }, Action = ["logs:List*", "logs:Get*"], Resource = ["*"] } })
}

resource "aws_cloudwatch_metric_alarm" "cpu" {
  alarm_name          = "cpu"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 2
  metric_name         = "CPUUtilization"
  namespace           = "AWS/EC2"
  period              = 60
  statistic           = "Average"
  threshold           = 90.5
  alarm_actions       = [aws_sns_topic.alerts.arn]
  dimensions          = { InstanceId = "i-1" }
}

resource "aws_cloudwatch_metric_alarm" "rate" {
  alarm_name          = "rate"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 2
  threshold           = 1

  metric_query {
    id          = "e"
    expression  = "m * 3"
    return_data = true
  }

  metric_query {
    id = "m"

    metric {
      metric_name = "Errors"
      namespace   = "App"
      period      = 60
      stat        = "Sum"
    }
  }
}

resource "aws_cloudwatch_dashboard" "main" {
  dashboard_name = "main"
  dashboard_body = "{ \"widgets\": [] }"
}
