provider "aws" {
  region = "us-east-1"
}

resource "terraform_data" "owner" {
  input            = "123456789012"
  triggers_replace = 0
}

resource "aws_s3_bucket" "kept" {
  bucket = "owner-kept"
}

resource "aws_s3_bucket_versioning" "kept" {
  bucket                = aws_s3_bucket.kept.id
  expected_bucket_owner = terraform_data.owner.output
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_request_payment_configuration" "kept" {
  bucket                = aws_s3_bucket.kept.id
  expected_bucket_owner = terraform_data.owner.output
  payer                 = "Requester"
}

resource "aws_s3_bucket" "added" {
  bucket = "owner-added"
}

resource "aws_s3_bucket_versioning" "added" {
  bucket                = aws_s3_bucket.added.id
  expected_bucket_owner = null
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_request_payment_configuration" "added" {
  bucket                = aws_s3_bucket.added.id
  expected_bucket_owner = null
  payer                 = "Requester"
}

resource "aws_s3_bucket" "known" {
  bucket = "owner-known"
}

resource "aws_s3_bucket_versioning" "known" {
  bucket                = aws_s3_bucket.known.id
  expected_bucket_owner = null
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_request_payment_configuration" "known" {
  bucket                = aws_s3_bucket.known.id
  expected_bucket_owner = null
  payer                 = "Requester"
}

resource "aws_s3_bucket" "removed" {
  bucket = "owner-removed"
}

resource "aws_s3_bucket_versioning" "removed" {
  bucket                = aws_s3_bucket.removed.id
  expected_bucket_owner = "123456789012"
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_request_payment_configuration" "removed" {
  bucket                = aws_s3_bucket.removed.id
  expected_bucket_owner = "123456789012"
  payer                 = "Requester"
}
