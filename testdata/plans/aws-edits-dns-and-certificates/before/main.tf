resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_vpc" "other" {
  cidr_block = "10.1.0.0/16"
}

resource "aws_route53_zone" "main" {
  name = "example.com"
}

resource "aws_route53_zone" "inside" {
  name = "inside.example"

  vpc {
    vpc_id = aws_vpc.main.id
  }
}

resource "aws_route53_record" "respelled" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "www.example.com"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "short" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "api"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "retyped" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "app"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "wildcard" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "*.example.com"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "weighted" {
  zone_id        = aws_route53_zone.main.zone_id
  name           = "blue"
  type           = "A"
  ttl            = 60
  records        = ["192.0.2.1"]
  set_identifier = "one"

  weighted_routing_policy {
    weight = 10
  }
}

resource "aws_route53_health_check" "web" {
  type              = "HTTP"
  fqdn              = "example.com"
  port              = 80
  request_interval  = 30
  failure_threshold = 3
}

resource "aws_route53_health_check" "by_address" {
  type       = "TCP"
  ip_address = "192.0.2.1"
  port       = 22
}

resource "aws_acm_certificate" "more" {
  domain_name               = "example.com"
  validation_method         = "DNS"
  subject_alternative_names = ["www.example.com"]
}

resource "aws_acm_certificate" "same" {
  domain_name               = "same.example.com"
  validation_method         = "DNS"
  subject_alternative_names = ["a.example.com"]
}

resource "aws_acm_certificate" "renamed" {
  domain_name       = "one.example.com"
  validation_method = "DNS"
}

resource "aws_acm_certificate" "quiet" {
  domain_name       = "quiet.example.com"
  validation_method = "DNS"
}
