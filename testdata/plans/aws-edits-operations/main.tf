provider "aws" {
  region = "us-east-1"
}

resource "aws_iam_role" "a" {
  name               = "a"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "backup.amazonaws.com" } }] })
}

resource "aws_backup_vault" "a" {
  name          = "vault"
  force_destroy = true
}

resource "aws_backup_plan" "a" {
  name = "plan"
  rule {
    rule_name         = "daily"
    target_vault_name = aws_backup_vault.a.name
    schedule          = "cron(0 6 * * ? *)"
  }
}

resource "aws_sqs_queue" "a" {
  count = 2
  name  = "q${count.index}"
}

resource "aws_sqs_queue_redrive_policy" "a" {
  queue_url      = aws_sqs_queue.a[0].id
  redrive_policy = jsonencode({ deadLetterTargetArn = aws_sqs_queue.a[1].arn, maxReceiveCount = 5 })
}

resource "aws_cloudwatch_log_group" "a" {
  name = "a"
}

resource "aws_cloudwatch_log_stream" "a" {
  name           = "b"
  log_group_name = aws_cloudwatch_log_group.a.name
}

resource "aws_ses_email_identity" "a" {
  email = "b@example.com"
}

resource "aws_glue_catalog_database" "a" {
  name = "a"
}

resource "aws_glue_catalog_table" "a" {
  name          = "t"
  database_name = aws_glue_catalog_database.a.name
  storage_descriptor {
    columns {
      name = "a"
      type = "string"
    }
    columns {
      name = "b"
      type = "int"
    }
  }
}

resource "aws_resourcegroups_group" "a" {
  name = "a"
  resource_query {
    query = jsonencode({ ResourceTypeFilters = ["AWS::AllSupported"], TagFilters = [{ Key = "a", Values = ["b"] }] })
  }
}
