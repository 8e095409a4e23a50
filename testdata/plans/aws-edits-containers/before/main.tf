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
}

resource "aws_ecs_task_definition" "web" {
  family                   = "web"
  network_mode             = "awsvpc"
  requires_compatibilities = ["FARGATE"]
  cpu                      = 256
  memory                   = 512
  container_definitions    = jsonencode([{ name = "web", image = "web:1", portMappings = [{ containerPort = 80 }] }])
}

resource "aws_ecs_task_definition" "respelled" {
  family                = "respelled"
  container_definitions = jsonencode([{ name = "b", image = "b", memory = 64, environment = [{ name = "A", value = "1" }, { name = "B", value = "2" }] }, { name = "a", image = "a", memory = 64 }])
}

resource "aws_ecs_task_definition" "mounted" {
  family                = "mounted"
  container_definitions = jsonencode([{ name = "a", image = "a", memory = 64 }])

  volume {
    name = "scratch"
  }
}

resource "aws_ecs_service" "web" {
  name            = "web"
  cluster         = aws_ecs_cluster.main.id
  task_definition = aws_ecs_task_definition.web.arn
  desired_count   = 0
  launch_type     = "FARGATE"

  network_configuration {
    subnets = [aws_subnet.a.id]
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
    capacity_provider = "FARGATE"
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
}

resource "aws_ecr_repository" "web" {
  name                 = "web"
  image_tag_mutability = "MUTABLE"

  image_scanning_configuration {
    scan_on_push = true
  }
}

resource "aws_ecr_repository" "sealed" {
  name = "sealed"
}

resource "aws_ecr_repository_policy" "web" {
  repository = aws_ecr_repository.web.name
  policy     = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Principal = { AWS = "arn:aws:iam::123456789012:root" }, Action = ["ecr:Get*", "ecr:List*"], Resource = "*" }] })
}

resource "aws_ecr_lifecycle_policy" "web" {
  repository = aws_ecr_repository.web.name
  policy     = jsonencode({ rules = [{ rulePriority = 1, selection = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = 10 }, action = { type = "expire" } }] })
}
