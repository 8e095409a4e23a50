resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "a" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.1.0/24"
  availability_zone = "us-east-1a"
}

resource "aws_subnet" "b" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.2.0/24"
  availability_zone = "us-east-1b"
}

resource "aws_subnet" "c" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.3.0/24"
  availability_zone = "us-east-1c"
}

resource "aws_security_group" "one" {
  name   = "one"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "two" {
  name   = "two"
  vpc_id = aws_vpc.main.id
}

resource "aws_efs_file_system" "main" {
  creation_token = "main"
}

resource "aws_efs_file_system" "sealed" {
  creation_token = "sealed"
}

resource "aws_efs_mount_target" "a" {
  file_system_id  = aws_efs_file_system.main.id
  subnet_id       = aws_subnet.a.id
  security_groups = [aws_security_group.one.id]
}

resource "aws_efs_access_point" "app" {
  file_system_id = aws_efs_file_system.main.id

  posix_user {
    uid = 1000
    gid = 1000
  }

  root_directory {
    path = "/app"
  }
}

resource "aws_kms_key" "main" {
  description = "main"
  policy      = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Principal = { AWS = "arn:aws:iam::123456789012:root" }, Action = ["kms:Get*", "kms:List*"], Resource = "*" }] })
}

resource "aws_kms_key" "signing" {
  deletion_window_in_days = 7
}

resource "aws_kms_alias" "main" {
  name          = "alias/main"
  target_key_id = aws_kms_key.main.key_id
}

resource "aws_kms_grant" "app" {
  key_id            = aws_kms_key.main.key_id
  grantee_principal = "arn:aws:iam::123456789012:role/app"
  operations        = ["Encrypt"]
}

resource "aws_ssm_parameter" "plain" {
  name  = "/app/plain"
  type  = "String"
  value = "one"
}

resource "aws_ssm_parameter" "visible" {
  name           = "/app/visible"
  type           = "String"
  insecure_value = "one"
}

resource "aws_ssm_parameter" "sealed" {
  name  = "/app/sealed"
  type  = "String"
  value = "one"
}

resource "aws_ssm_parameter" "cheaper" {
  name  = "/app/cheaper"
  type  = "String"
  value = "one"
  tier  = "Advanced"
}

resource "aws_ssm_parameter" "unstored" {
  name             = "/app/unstored"
  type             = "SecureString"
  value_wo         = "one"
  value_wo_version = 1
}

resource "aws_ssm_document" "hello" {
  name          = "hello"
  document_type = "Command"
  content       = jsonencode({ schemaVersion = "2.2", description = "one", mainSteps = [{ action = "aws:runShellScript", name = "run", inputs = { runCommand = ["true"] } }] })
}

resource "aws_secretsmanager_secret" "main" {
  name                    = "main"
  recovery_window_in_days = 7
}

resource "aws_secretsmanager_secret" "unstored" {
  name = "unstored"
}

resource "aws_secretsmanager_secret_policy" "main" {
  secret_arn = aws_secretsmanager_secret.main.arn
  policy     = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Principal = { AWS = "arn:aws:iam::123456789012:root" }, Action = ["secretsmanager:Get*", "secretsmanager:List*"], Resource = "*" }] })
}

resource "aws_secretsmanager_secret_version" "main" {
  secret_id     = aws_secretsmanager_secret.main.id
  secret_string = "one"
}

resource "aws_secretsmanager_secret_version" "unstored" {
  secret_id                = aws_secretsmanager_secret.unstored.id
  secret_string_wo         = "one"
  secret_string_wo_version = 1
}
