# Edits to buckets, the resources that configure them, and objects.
resource "aws_s3_bucket" "main" {
  bucket        = "example-main"
  force_destroy = true
}

resource "aws_s3_bucket" "other" {
  bucket = "example-other"
}

resource "aws_s3_bucket" "locked" {
  bucket              = "example-locked"
  object_lock_enabled = true
}

resource "aws_s3_bucket" "inline" {
  bucket = "example-inline"

  versioning {
    enabled = true
  }
}

resource "aws_s3_bucket_versioning" "main" {
  bucket = aws_s3_bucket.main.id

  versioning_configuration {
    status = "Suspended"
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
    bucket_key_enabled = true

    apply_server_side_encryption_by_default {
      sse_algorithm = "aws:kms"
    }
  }
}

resource "aws_s3_bucket_public_access_block" "main" {
  bucket            = aws_s3_bucket.main.id
  block_public_acls = true
}

resource "aws_s3_bucket_ownership_controls" "main" {
  bucket = aws_s3_bucket.main.id

  rule {
    object_ownership = "ObjectWriter"
  }
}

resource "aws_s3_bucket_acl" "main" {
  bucket = aws_s3_bucket.main.id
  acl    = "log-delivery-write"
}

resource "aws_s3_bucket_policy" "main" {
  bucket = aws_s3_bucket.main.id
  policy = jsonencode({ Version = "2012-10-17", Statement = { Sid = "", Effect = "Allow", Principal = { AWS = ["123456789012"] }, Action = ["s3:List*", "s3:Get*"], Resource = ["*"] } })
}

resource "aws_s3_bucket_cors_configuration" "main" {
  bucket = aws_s3_bucket.main.id

  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }

  cors_rule {
    allowed_methods = ["PUT"]
    allowed_origins = ["https://example.com"]
    max_age_seconds = 60
  }
}

resource "aws_s3_bucket_website_configuration" "main" {
  bucket = aws_s3_bucket.main.id

  index_document {
    suffix = "index.html"
  }

  error_document {
    key = "404.html"
  }

  routing_rule {
    redirect {
      replace_key_with = "new"
    }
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
      days = 90
    }

    transition {
      days          = 10
      storage_class = "GLACIER"
    }
  }

  rule {
    id     = "uploads"
    status = "Enabled"

    filter {
    }

    abort_incomplete_multipart_upload {
      days_after_initiation = 7
    }

    noncurrent_version_expiration {
      noncurrent_days = 5
    }
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "other" {
  bucket = aws_s3_bucket.other.id

  rule {
    id     = "big"
    status = "Enabled"

    filter {
      and {
        prefix                   = "big/"
        object_size_greater_than = 100
      }
    }

    transition {
      storage_class = "GLACIER"
    }

    expiration {
      expired_object_delete_marker = true
    }
  }

  rule {
    id     = "tagged"
    status = "Enabled"

    filter {
      tag {
        key   = "a"
        value = "b"
      }
    }

    expiration {
      date = "2030-01-01T00:00:00Z"
    }
  }

  rule {
    id     = "plain"
    status = "Enabled"

    noncurrent_version_transition {
      noncurrent_days = 3
      storage_class   = "GLACIER"
    }
  }
}

resource "aws_sqs_queue" "events" {
  name = "events"
}

resource "aws_s3_bucket_notification" "main" {
  bucket = aws_s3_bucket.main.id

  queue {
    queue_arn     = aws_sqs_queue.events.arn
    events        = ["s3:ObjectCreated:*"]
    filter_suffix = ".csv"
  }
}

resource "aws_s3_object" "page" {
  bucket       = aws_s3_bucket.other.id
  key          = "index.html"
  content      = "two"
  content_type = "text/html"
}

resource "aws_s3_object" "summed" {
  bucket      = aws_s3_bucket.other.id
  key         = "summed.txt"
  content     = "two"
  source_hash = md5("two")
}

resource "aws_s3_object" "renamed" {
  bucket  = aws_s3_bucket.other.id
  key     = "b.txt"
  content = "same"
}

resource "aws_s3_object" "tagged" {
  bucket  = aws_s3_bucket.other.id
  key     = "tagged.txt"
  content = "same"
  tags    = { Kind = "note" }
}
