resource "aws_s3_bucket" "main" {
  bucket = "example-main"
}

resource "aws_s3_bucket" "other" {
  bucket = "example-other"
}

resource "aws_s3_bucket" "locked" {
  bucket = "example-locked"
}

resource "aws_s3_bucket" "inline" {
  bucket = "example-inline"

  versioning {
    enabled = false
  }
}

resource "aws_s3_bucket_versioning" "main" {
  bucket = aws_s3_bucket.main.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_versioning" "other" {
  bucket = aws_s3_bucket.other.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_server_side_encryption_configuration" "main" {
  bucket = aws_s3_bucket.main.id

  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm = "AES256"
    }
  }
}

resource "aws_s3_bucket_public_access_block" "main" {
  bucket              = aws_s3_bucket.main.id
  block_public_acls   = true
  block_public_policy = true
}

resource "aws_s3_bucket_ownership_controls" "main" {
  bucket = aws_s3_bucket.main.id

  rule {
    object_ownership = "BucketOwnerPreferred"
  }
}

resource "aws_s3_bucket_acl" "main" {
  bucket = aws_s3_bucket.main.id
  acl    = "private"
}

resource "aws_s3_bucket_policy" "main" {
  bucket = aws_s3_bucket.main.id
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Principal = { AWS = "arn:aws:iam::123456789012:root" }, Action = ["s3:Get*", "s3:List*"], Resource = "*" }] })
}

resource "aws_s3_bucket_cors_configuration" "main" {
  bucket = aws_s3_bucket.main.id

  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
}

resource "aws_s3_bucket_website_configuration" "main" {
  bucket = aws_s3_bucket.main.id

  index_document {
    suffix = "index.html"
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "main" {
  bucket = aws_s3_bucket.main.id

  rule {
    id     = "logs"
    status = "Enabled"

    filter {
      prefix = "logs/"
    }

    expiration {
      days = 30
    }

    transition {
      days          = 10
      storage_class = "GLACIER"
    }
  }
}

resource "aws_sqs_queue" "events" {
  name = "events"
}

resource "aws_s3_bucket_notification" "main" {
  bucket = aws_s3_bucket.main.id

  queue {
    queue_arn = aws_sqs_queue.events.arn
    events    = ["s3:ObjectCreated:*"]
  }
}

resource "aws_s3_object" "page" {
  bucket       = aws_s3_bucket.other.id
  key          = "index.html"
  content      = "one"
  content_type = "text/html"
}

resource "aws_s3_object" "summed" {
  bucket      = aws_s3_bucket.other.id
  key         = "summed.txt"
  content     = "one"
  source_hash = md5("one")
}

resource "aws_s3_object" "renamed" {
  bucket  = aws_s3_bucket.other.id
  key     = "a.txt"
  content = "same"
}

resource "aws_s3_object" "tagged" {
  bucket  = aws_s3_bucket.other.id
  key     = "tagged.txt"
  content = "same"
}
