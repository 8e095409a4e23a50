# Edits to database instances, clusters and their groups.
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

resource "aws_db_subnet_group" "main" {
  name       = "main"
  subnet_ids = [aws_subnet.a.id, aws_subnet.c.id]
}

resource "aws_db_parameter_group" "main" {
  name   = "main"
  family = "postgres16"

  parameter {
    name  = "log_connections"
    value = "1"
  }

  parameter {
    name         = "Work_Mem"
    value        = "8192"
    apply_method = "pending-reboot"
  }
}

resource "aws_db_option_group" "main" {
  name                 = "main"
  engine_name          = "mysql"
  major_engine_version = "8.0"

  option {
    option_name = "MARIADB_AUDIT_PLUGIN"

    option_settings {
      name  = "SERVER_AUDIT_EVENTS"
      value = "CONNECT"
    }
  }
}

resource "aws_db_instance" "grows" {
  identifier          = "grows"
  engine              = "postgres"
  engine_version      = "16.4"
  instance_class      = "db.t3.micro"
  username            = "app"
  password            = "not-a-secret"
  skip_final_snapshot = true
  allocated_storage   = 40
  maintenance_window  = "Mon:00:00-Mon:03:00"
}

resource "aws_db_instance" "scaled" {
  identifier            = "scaled"
  engine                = "mysql"
  instance_class        = "db.t3.micro"
  username              = "app"
  password              = "not-a-secret"
  skip_final_snapshot   = true
  allocated_storage     = 20
  max_allocated_storage = 100
}

resource "aws_db_instance" "encrypted" {
  identifier          = "encrypted"
  engine              = "mysql"
  instance_class      = "db.t3.micro"
  username            = "app"
  password            = "not-a-secret"
  skip_final_snapshot = true
  allocated_storage   = 20
  storage_encrypted   = true
}

resource "aws_db_instance" "renamed" {
  identifier          = "named-again"
  engine              = "mysql"
  instance_class      = "db.t3.micro"
  username            = "app"
  password            = "not-a-secret"
  skip_final_snapshot = true
  allocated_storage   = 20
  storage_type        = "gp3"
}

resource "aws_rds_cluster" "main" {
  cluster_identifier      = "main"
  engine                  = "aurora-postgresql"
  engine_version          = "16.2"
  master_username         = "app"
  master_password         = "not-a-secret"
  skip_final_snapshot     = true
  backup_retention_period = 7

  serverlessv2_scaling_configuration {
    min_capacity = 0.5
    max_capacity = 4
  }
}

resource "aws_rds_cluster" "zoned" {
  cluster_identifier  = "zoned"
  engine              = "aurora-mysql"
  master_username     = "app"
  master_password     = "not-a-secret"
  skip_final_snapshot = true
  availability_zones  = ["us-east-1a"]
}

resource "aws_rds_cluster_parameter_group" "main" {
  name        = "main"
  family      = "aurora-postgresql16"
  description = "Tuned"
}
