# Edits to roles, users, groups and policies, some of them only in the form of a policy.
resource "aws_iam_role" "service" {
  name               = "service"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
}

resource "aws_iam_role" "inline" {
  name               = "inline"
  assume_role_policy = aws_iam_role.service.assume_role_policy

  inline_policy {
    name   = "read"
    policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = ["*"] }] })
  }

  max_session_duration = 7200
}

resource "aws_iam_role" "inline_grows" {
  name               = "inline-grows"
  assume_role_policy = aws_iam_role.service.assume_role_policy

  inline_policy {
    name   = "read"
    policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = ["s3:GetObject"], Resource = "*" }] })
  }

  inline_policy {
    name   = "write"
    policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:*", Resource = "*", Condition = { Bool = { "aws:SecureTransport" = true } } }] })
  }
}

resource "aws_iam_role" "moved" {
  name                = "moved"
  path                = "/service/"
  assume_role_policy  = aws_iam_role.service.assume_role_policy
  managed_policy_arns = [aws_iam_policy.read.arn]
}

resource "aws_iam_policy" "read" {
  name   = "read"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = ["*"] }] })
}

resource "aws_iam_policy" "described" {
  name        = "described"
  description = "Reads"
  policy      = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:*", Resource = "*", Condition = { Bool = { "aws:SecureTransport" = true } } }] })
}

resource "aws_iam_role_policy" "read" {
  name   = "read"
  role   = aws_iam_role.service.id
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:*", Resource = "*", Condition = { Bool = { "aws:SecureTransport" = true } } }] })
}

resource "aws_iam_user" "ana" {
  name = "anna"
  path = "/people/"
}

resource "aws_iam_user" "ben" {
  name          = "ben"
  force_destroy = true
}

resource "aws_iam_user_policy" "ben" {
  user   = aws_iam_user.ben.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = ["*"] }] })
}

resource "aws_iam_access_key" "ben" {
  user   = aws_iam_user.ben.name
  status = "Inactive"
}

resource "aws_iam_user_login_profile" "ben" {
  user            = aws_iam_user.ben.name
  password_length = 30
}

resource "aws_iam_group" "staff" {
  name = "staff"
}

resource "aws_iam_group_policy" "staff" {
  name   = "staff"
  group  = aws_iam_group.staff.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:*", Resource = "*", Condition = { Bool = { "aws:SecureTransport" = true } } }] })
}

resource "aws_iam_group_membership" "staff" {
  name  = "staff"
  group = aws_iam_group.staff.name
  users = []
}

resource "aws_iam_policy_attachment" "read" {
  name       = "read"
  policy_arn = aws_iam_policy.described.arn
  users      = [aws_iam_user.ben.name]
  groups     = [aws_iam_group.staff.name]
}

resource "aws_iam_instance_profile" "web" {
  name = "web"
  role = aws_iam_role.inline.name
}

resource "aws_iam_openid_connect_provider" "ci" {
  url             = "https://token.example.com"
  client_id_list  = ["sts.amazonaws.com", "ci"]
  thumbprint_list = ["6938fd4d98bab03faadb97b34396831e3780aea1"]
}

resource "aws_iam_account_password_policy" "strict" {
  minimum_password_length = 14
  require_symbols         = true
}
