# Edits to zones, records, health checks and certificates.
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_vpc" "other" {
  cidr_block = "10.1.0.0/16"
}

resource "aws_route53_zone" "main" {
  name    = "example.com."
  comment = "Main"
}

resource "aws_route53_zone" "inside" {
  name = "inside.example"

  vpc {
    vpc_id = aws_vpc.main.id
  }

  vpc {
    vpc_id = aws_vpc.other.id
  }
}

resource "aws_route53_record" "respelled" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "WWW.example.com."
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "short" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "api.example.com"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "retyped" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "app"
  type    = "CNAME"
  ttl     = 60
  records = ["www.example.com"]
}

resource "aws_route53_record" "wildcard" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "*.example.com"
  type    = "A"

  alias {
    name                   = "Dualstack.LB.example.com."
    zone_id                = "Z35SXDOTRQ7X7K"
    evaluate_target_health = true
  }
}

resource "aws_route53_record" "weighted" {
  zone_id        = aws_route53_zone.main.zone_id
  name           = "blue"
  type           = "A"
  ttl            = 60
  records        = ["192.0.2.1"]
  set_identifier = "two"

  weighted_routing_policy {
    weight = 0
  }
}

resource "aws_route53_health_check" "web" {
  type              = "HTTP"
  fqdn              = "example.com"
  port              = 80
  request_interval  = 10
  failure_threshold = 3
}

resource "aws_route53_health_check" "by_address" {
  type       = "TCP"
  ip_address = "192.0.2.2"
  port       = 22
}

resource "aws_acm_certificate" "more" {
  domain_name               = "example.com"
  validation_method         = "DNS"
  subject_alternative_names = ["www.example.com", "api.example.com"]
}

resource "aws_acm_certificate" "same" {
  domain_name               = "same.example.com"
  validation_method         = "DNS"
  subject_alternative_names = ["a.example.com", "same.example.com"]
  tags                      = { Use = "web" }
}

resource "aws_acm_certificate" "renamed" {
  domain_name       = "two.example.com"
  validation_method = "DNS"
}

resource "aws_acm_certificate" "quiet" {
  domain_name       = "quiet.example.com"
  validation_method = "DNS"

  options {
    certificate_transparency_logging_preference = "DISABLED"
  }
}

resource "aws_acm_certificate" "mailed" {
  domain_name       = "mail.example.com"
  validation_method = "EMAIL"
}

resource "aws_acm_certificate" "late_name" {
  domain_name               = "late.example.com"
  validation_method         = "DNS"
  subject_alternative_names = ["${aws_acm_certificate.mailed.id}.example.com"]
}

resource "aws_acm_certificate" "late_domain" {
  domain_name               = "${aws_acm_certificate.mailed.id}.example.com"
  validation_method         = "DNS"
  subject_alternative_names = ["a.example.com"]
}
