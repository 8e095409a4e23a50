# Edits to Kubernetes clusters, node groups and Fargate profiles.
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

resource "aws_iam_role" "service" {
  name               = "service"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
}

resource "aws_kms_key" "secrets" {
}

resource "aws_eks_cluster" "main" {
  name     = "main"
  role_arn = aws_iam_role.service.arn
  version  = "1.32"

  vpc_config {
    subnet_ids              = [aws_subnet.a.id, aws_subnet.b.id]
    endpoint_private_access = true
  }

  enabled_cluster_log_types = ["api"]

  encryption_config {
    resources = ["secrets"]

    provider {
      key_arn = aws_kms_key.secrets.arn
    }
  }
}

resource "aws_eks_cluster" "unsealed" {
  name     = "unsealed"
  role_arn = aws_iam_role.service.arn

  vpc_config {
    subnet_ids = [aws_subnet.a.id, aws_subnet.b.id]
  }
}

resource "aws_eks_cluster" "ranged" {
  name     = "ranged"
  role_arn = aws_iam_role.service.arn

  vpc_config {
    subnet_ids = [aws_subnet.a.id, aws_subnet.b.id]
  }

  kubernetes_network_config {
    service_ipv4_cidr = "172.21.0.0/16"
  }
}

resource "aws_eks_node_group" "scaled" {
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = "scaled"
  node_role_arn   = aws_iam_role.service.arn
  subnet_ids      = [aws_subnet.a.id]

  scaling_config {
    min_size     = 1
    max_size     = 4
    desired_size = 1
  }

  labels = { tier = "web" }

  taint {
    key    = "web"
    effect = "NO_SCHEDULE"
  }
}

resource "aws_eks_node_group" "retyped" {
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = "retyped"
  node_role_arn   = aws_iam_role.service.arn
  subnet_ids      = [aws_subnet.a.id]
  instance_types  = ["t3.large"]

  scaling_config {
    min_size     = 1
    max_size     = 2
    desired_size = 1
  }
}

resource "aws_eks_fargate_profile" "jobs" {
  cluster_name           = aws_eks_cluster.main.name
  fargate_profile_name   = "jobs"
  pod_execution_role_arn = aws_iam_role.service.arn
  subnet_ids             = [aws_subnet.a.id]

  selector {
    namespace = "jobs"
    labels    = { batch = "yes" }
  }
}
