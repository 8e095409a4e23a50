# Edits to functions, published or not, and to what invokes them.
resource "aws_iam_role" "service" {
  name               = "service"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
}

resource "aws_s3_bucket" "code" {
  bucket = "example-code"
}

resource "aws_s3_object" "code" {
  bucket         = aws_s3_bucket.code.id
  key            = "code.zip"
  content_base64 = "UEsFBgAAAAAAAAAAAAAAAAAAAAAAAA=="
}

resource "aws_lambda_function" "sized" {
  function_name = "sized"
  role          = aws_iam_role.service.arn
  s3_bucket     = aws_s3_object.code.bucket
  s3_key        = aws_s3_object.code.key
  handler       = "main.run"
  runtime       = "python3.12"
  memory_size   = 256

  environment {
    variables = { LEVEL = "debug" }
  }
}

resource "aws_lambda_function" "published" {
  function_name = "published"
  role          = aws_iam_role.service.arn
  s3_bucket     = aws_s3_object.code.bucket
  s3_key        = aws_s3_object.code.key
  handler       = "main.run"
  runtime       = "python3.12"
  publish       = true
  timeout       = 30

  environment {
    variables = {}
  }
}

resource "aws_lambda_function" "recoded" {
  function_name    = "recoded"
  role             = aws_iam_role.service.arn
  s3_bucket        = aws_s3_object.code.bucket
  s3_key           = aws_s3_object.code.key
  handler          = "main.run"
  runtime          = "python3.12"
  source_code_hash = "dHdv"

  tracing_config {
    mode = "Active"
  }

  vpc_config {
    subnet_ids         = []
    security_group_ids = []
  }
}

resource "aws_lambda_function" "new" {
  function_name = "new"
  role          = aws_iam_role.service.arn
  s3_bucket     = aws_s3_object.code.bucket
  s3_key        = aws_s3_object.code.key
  handler       = "main.run"
  runtime       = "python3.12"

  environment {
  }

  logging_config {
    log_format = "JSON"
  }

  vpc_config {
    subnet_ids         = []
    security_group_ids = []
  }
}

resource "aws_lambda_alias" "live" {
  name             = "live"
  function_name    = aws_lambda_function.published.arn
  function_version = aws_lambda_function.published.version
}

resource "aws_lambda_permission" "events" {
  statement_id   = "events"
  action         = "lambda:InvokeFunction"
  function_name  = aws_lambda_function.sized.function_name
  principal      = "events.amazonaws.com"
  source_account = "123456789012"
}

resource "aws_lambda_function_url" "sized" {
  function_name      = aws_lambda_function.sized.function_name
  authorization_type = "AWS_IAM"
}

resource "aws_lambda_function_event_invoke_config" "sized" {
  function_name          = aws_lambda_function.sized.function_name
  maximum_retry_attempts = 0
}

resource "aws_sqs_queue" "jobs" {
  name = "jobs"
}

resource "aws_lambda_event_source_mapping" "jobs" {
  event_source_arn = aws_sqs_queue.jobs.arn
  function_name    = aws_lambda_function.sized.function_name
  batch_size       = 5
}

resource "aws_lambda_layer_version" "shared" {
  layer_name          = "shared"
  s3_bucket           = aws_s3_object.code.bucket
  s3_key              = aws_s3_object.code.key
  compatible_runtimes = ["python3.13"]
}
