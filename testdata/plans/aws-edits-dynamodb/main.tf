# Edits to tables: keys, indexes, capacity, streams and expiry.
resource "aws_dynamodb_table" "indexed" {
  name         = "indexed"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }

  attribute {
    name = "owner"
    type = "S"
  }

  attribute {
    name = "day"
    type = "N"
  }

  global_secondary_index {
    name            = "owner"
    hash_key        = "owner"
    projection_type = "ALL"
  }

  global_secondary_index {
    name            = "day"
    hash_key        = "day"
    projection_type = "KEYS_ONLY"
  }
}

resource "aws_dynamodb_table" "ranged" {
  name         = "ranged"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }

  range_key = "day"

  attribute {
    name = "day"
    type = "N"
  }
}

resource "aws_dynamodb_table" "streamed" {
  name         = "streamed"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }

  stream_enabled   = true
  stream_view_type = "NEW_IMAGE"

  ttl {
    attribute_name = "expires"
    enabled        = true
  }
}

resource "aws_dynamodb_table" "viewed" {
  name         = "viewed"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }

  stream_enabled   = true
  stream_view_type = "KEYS_ONLY"
}

resource "aws_dynamodb_table" "provisioned" {
  name     = "provisioned"
  hash_key = "id"

  attribute {
    name = "id"
    type = "S"
  }

  read_capacity  = 10
  write_capacity = 5

  server_side_encryption {
    enabled = false
  }

  table_class = "STANDARD"
}

resource "aws_dynamodb_table" "local" {
  name         = "local"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }

  range_key = "day"

  attribute {
    name = "day"
    type = "N"
  }

  attribute {
    name = "total"
    type = "N"
  }

  local_secondary_index {
    name            = "total"
    range_key       = "total"
    projection_type = "KEYS_ONLY"
  }
}

resource "aws_dynamodb_table" "retyped" {
  name         = "retyped"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "N"
  }

  deletion_protection_enabled = true
}

resource "aws_dynamodb_table_item" "seed" {
  table_name = aws_dynamodb_table.viewed.name
  hash_key   = "id"
  item       = jsonencode({ id = { S = "a" }, n = { N = "2" } })
}
