# Edits to autoscaling groups, their policies and schedules.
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

resource "aws_launch_template" "web" {
  name          = "web"
  image_id      = "ami-12c6146b"
  instance_type = "t3.small"
}

resource "aws_launch_template" "other" {
  name          = "other"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_launch_configuration" "old" {
  name_prefix   = "old"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
  user_data     = "echo two"
}

resource "aws_autoscaling_group" "by_id" {
  name                      = "by-id"
  min_size                  = 0
  vpc_zone_identifier       = [aws_subnet.a.id]
  wait_for_capacity_timeout = "0"
  max_size                  = 4

  launch_template {
    id      = aws_launch_template.web.id
    version = aws_launch_template.web.latest_version
  }

  tag {
    key                 = "Name"
    value               = "web"
    propagate_at_launch = true
  }

  tag {
    key                 = "Team"
    value               = "shop"
    propagate_at_launch = false
  }

  instance_refresh {
    strategy = "Rolling"

    preferences {
      min_healthy_percentage = 50
    }
  }
}

resource "aws_autoscaling_group" "by_name" {
  name                      = "by-name"
  min_size                  = 0
  vpc_zone_identifier       = [aws_subnet.a.id]
  wait_for_capacity_timeout = "0"
  max_size                  = 2

  launch_template {
    name = aws_launch_template.other.name
  }
}

resource "aws_autoscaling_group" "switched" {
  name                      = "switched"
  min_size                  = 0
  vpc_zone_identifier       = [aws_subnet.a.id]
  wait_for_capacity_timeout = "0"
  max_size                  = 2

  launch_template {
    id      = aws_launch_template.other.id
    version = "$Latest"
  }

  termination_policies = ["Default"]
}

resource "aws_autoscaling_group" "mixed" {
  name                      = "mixed"
  min_size                  = 0
  vpc_zone_identifier       = [aws_subnet.a.id]
  wait_for_capacity_timeout = "0"
  max_size                  = 2

  mixed_instances_policy {
    launch_template {
      launch_template_specification {
        launch_template_id = aws_launch_template.other.id
      }

      override {
        instance_type = "t3.micro"
      }

      override {
        instance_type = "t3.small"
      }
    }

    instances_distribution {
      on_demand_base_capacity = 1
    }
  }
}

resource "aws_autoscaling_group" "configured" {
  name                      = "configured"
  min_size                  = 0
  vpc_zone_identifier       = [aws_subnet.a.id]
  wait_for_capacity_timeout = "0"
  max_size                  = 2
  launch_configuration      = aws_launch_configuration.old.name

  initial_lifecycle_hook {
    name                 = "boot"
    lifecycle_transition = "autoscaling:EC2_INSTANCE_LAUNCHING"
  }
}

resource "aws_autoscaling_policy" "cpu" {
  name                   = "cpu"
  autoscaling_group_name = aws_autoscaling_group.by_id.name
  policy_type            = "TargetTrackingScaling"

  target_tracking_configuration {
    target_value = 60.5

    predefined_metric_specification {
      predefined_metric_type = "ASGAverageCPUUtilization"
    }
  }
}

resource "aws_autoscaling_policy" "steps" {
  name                   = "steps"
  autoscaling_group_name = aws_autoscaling_group.by_id.name
  policy_type            = "StepScaling"
  adjustment_type        = "ChangeInCapacity"

  step_adjustment {
    scaling_adjustment          = 2
    metric_interval_lower_bound = 0
  }
}

resource "aws_autoscaling_schedule" "night" {
  scheduled_action_name  = "night"
  autoscaling_group_name = aws_autoscaling_group.by_id.name
  recurrence             = "0 21 * * *"
  min_size               = 0
  max_size               = 0
  desired_capacity       = 0
}
