# Edits to application and network load balancers, their listeners, rules and target groups.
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

resource "aws_lb" "app" {
  name            = "app"
  subnets         = [aws_subnet.a.id, aws_subnet.c.id]
  security_groups = [aws_security_group.one.id]
  idle_timeout    = 120

  access_logs {
    bucket = "example-logs"
  }
}

resource "aws_lb" "net" {
  name                             = "net"
  load_balancer_type               = "network"
  subnets                          = [aws_subnet.a.id, aws_subnet.b.id]
  idle_timeout                     = 120
  enable_cross_zone_load_balancing = true
}

resource "aws_lb" "net_shrinks" {
  name               = "net-shrinks"
  load_balancer_type = "network"
  subnets            = [aws_subnet.a.id]
}

resource "aws_lb" "net_guarded" {
  name               = "net-guarded"
  load_balancer_type = "network"

  subnet_mapping {
    subnet_id = aws_subnet.a.id
  }

  security_groups = [aws_security_group.one.id]
}

resource "aws_lb" "gateway" {
  name               = "gateway"
  load_balancer_type = "gateway"
  subnets            = [aws_subnet.a.id]
}

resource "aws_lb_target_group" "web" {
  name     = "web"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id

  health_check {
    path    = "/health"
    matcher = "200"
  }

  stickiness {
    type = "lb_cookie"
  }
}

resource "aws_lb_target_group" "api" {
  name                 = "api"
  port                 = 8080
  protocol             = "HTTP"
  vpc_id               = aws_vpc.main.id
  target_type          = "ip"
  protocol_version     = "HTTP2"
  deregistration_delay = 30
}

resource "aws_lb_target_group" "tcp" {
  name             = "tcp"
  port             = 22
  protocol         = "TCP"
  vpc_id           = aws_vpc.main.id
  protocol_version = "HTTP2"

  health_check {
    protocol = "TCP"
    interval = 30
  }

  stickiness {
    type = "source_ip"
  }
}

resource "aws_lb_target_group" "function" {
  name                               = "function"
  target_type                        = "lambda"
  lambda_multi_value_headers_enabled = true
}

resource "aws_lb_listener" "http" {
  load_balancer_arn = aws_lb.app.arn
  port              = 80
  protocol          = "HTTP"

  default_action {
    type = "redirect"

    redirect {
      port        = "443"
      protocol    = "HTTPS"
      status_code = "HTTP_301"
    }
  }
}

resource "aws_lb_listener" "fixed" {
  load_balancer_arn = aws_lb.app.arn
  port              = 81
  protocol          = "HTTP"

  default_action {
    type = "fixed-response"

    fixed_response {
      content_type = "text/plain"
      status_code  = "404"
      message_body = "gone"
    }
  }
}

resource "aws_lb_listener" "weighted" {
  load_balancer_arn = aws_lb.app.arn
  port              = 82
  protocol          = "HTTP"

  default_action {
    type = "forward"

    forward {
      target_group {
        arn    = aws_lb_target_group.web.arn
        weight = 50
      }

      target_group {
        arn    = aws_lb_target_group.api.arn
        weight = 10
      }
    }
  }
}

resource "aws_lb_listener" "tcp" {
  load_balancer_arn = aws_lb.net.arn
  port              = 2222
  protocol          = "TCP"

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.tcp.arn
  }
}

resource "aws_lb_listener_rule" "api" {
  listener_arn = aws_lb_listener.fixed.arn
  priority     = 20

  action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.web.arn
  }

  condition {
    path_pattern {
      values = ["/api/*"]
    }
  }

  condition {
    host_header {
      values = ["example.com"]
    }
  }
}

resource "aws_lb_listener_rule" "moved" {
  listener_arn = aws_lb_listener.fixed.arn
  priority     = 30

  action {
    type = "redirect"

    redirect {
      host        = "new.example.com"
      status_code = "HTTP_302"
    }
  }

  condition {
    query_string {
      key   = "v"
      value = "1"
    }
  }
}

resource "aws_lb_target_group_attachment" "api" {
  target_group_arn = aws_lb_target_group.api.arn
  target_id        = "10.0.1.10"
  port             = 8081
}
