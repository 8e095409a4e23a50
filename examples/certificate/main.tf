resource "aws_route53_zone" "public" {
  name = "example.com"
}

resource "aws_route53_record" "shop" {
  zone_id = aws_route53_zone.public.zone_id
  name    = "shop.example.com"
  type    = "CNAME"
  ttl     = 300
  records = ["origin.example.com"]
}

resource "aws_acm_certificate" "shop" {
  domain_name       = aws_route53_record.shop.fqdn
  validation_method = "DNS"
}

resource "aws_route53_record" "proof" {
  for_each = { for o in aws_acm_certificate.shop.domain_validation_options : o.domain_name => o }

  zone_id = aws_route53_zone.public.zone_id
  name    = each.value.resource_record_name
  type    = each.value.resource_record_type
  ttl     = 60
  records = [each.value.resource_record_value]
}

resource "aws_acm_certificate_validation" "shop" {
  certificate_arn         = aws_acm_certificate.shop.arn
  validation_record_fqdns = [for record in aws_route53_record.proof : record.fqdn]
}
