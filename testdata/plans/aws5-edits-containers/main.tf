# Edits to ECS clusters, tasks and services, and to ECR repositories.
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

resource "aws_ecs_cluster" "main" {
  name = "main"

  setting {
    name  = "containerInsights"
    value = "enabled"
  }
}

resource "aws_ecs_task_definition" "web" {
  family                   = "web"
  network_mode             = "awsvpc"
  requires_compatibilities = ["FARGATE"]
  cpu                      = 256
  memory                   = 512
  container_definitions    = jsonencode([{ name = "web", image = "web:2", cpu = 0, command = null, mountPoints = [], portMappings = [{ containerPort = 80 }], environment = [{ name = "B", value = "<b>" }, { name = "A", value = "" }] }])
}

resource "aws_ecs_task_definition" "respelled" {
  family                = "respelled"
  container_definitions = jsonencode([{ Name = "a", Image = "a", Memory = 64, essential = true }, { name = "b", image = "b", memory = 64, environment = [{ name = "B", value = "2" }, { name = "A", value = "1" }] }])
}

resource "aws_ecs_task_definition" "mounted" {
  family                = "mounted"
  container_definitions = jsonencode([{ name = "a", image = "a", memory = 64 }])

  volume {
    name = "scratch"
  }

  volume {
    name = "shared"

    efs_volume_configuration {
      file_system_id = "fs-12345678"
    }
  }
}

resource "aws_ecs_service" "web" {
  name            = "web"
  cluster         = aws_ecs_cluster.main.id
  task_definition = aws_ecs_task_definition.web.arn
  desired_count   = 2
  launch_type     = "FARGATE"

  network_configuration {
    subnets          = [aws_subnet.a.id]
    assign_public_ip = true
  }

  deployment_circuit_breaker {
    enable   = true
    rollback = true
  }
}

resource "aws_ecs_service" "spot" {
  name = "spot"

  network_configuration {
    subnets = [aws_subnet.a.id]
  }

  cluster         = aws_ecs_cluster.main.id
  task_definition = aws_ecs_task_definition.respelled.arn

  capacity_provider_strategy {
    capacity_provider = "FARGATE_SPOT"
    weight            = 1
  }

  force_new_deployment = true
}

resource "aws_ecs_service" "controlled" {
  name = "controlled"

  network_configuration {
    subnets = [aws_subnet.a.id]
  }

  cluster         = aws_ecs_cluster.main.id
  task_definition = aws_ecs_task_definition.respelled.arn

  deployment_controller {
    type = "CODE_DEPLOY"
  }

  ordered_placement_strategy {
    type  = "spread"
    field = "host"
  }
}

resource "aws_ecs_service" "daemon" {
  name                = "daemon"
  cluster             = aws_ecs_cluster.main.id
  task_definition     = aws_ecs_task_definition.respelled.arn
  scheduling_strategy = "DAEMON"
  desired_count       = 1
}

resource "aws_ecr_repository" "web" {
  name                 = "web"
  image_tag_mutability = "IMMUTABLE"
}

resource "aws_ecr_repository" "sealed" {
  name = "sealed"

  encryption_configuration {
    encryption_type = "KMS"
  }
}

resource "aws_ecr_repository_policy" "web" {
  repository = aws_ecr_repository.web.name
  policy     = jsonencode({ Version = "2012-10-17", Statement = { Sid = "", Effect = "Allow", Principal = { AWS = ["123456789012"] }, Action = ["ecr:List*", "ecr:Get*"], Resource = ["*"] } })
}

resource "aws_ecr_lifecycle_policy" "web" {
  repository = aws_ecr_repository.web.name
  policy     = jsonencode({ rules = [{ rulePriority = 1, selection = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = 20 }, action = { type = "expire" } }] })
}
