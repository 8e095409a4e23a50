# Data sources that the provider works out without an account, in several regions and partitions.
provider "aws" {
  region = "eu-west-1"
  default_tags {
    tags = { Team = "shop", "aws:reserved" = "x", Empty = "" }
  }
}

provider "aws" {
  alias                       = "china"
  region                      = "cn-north-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

data "aws_region" "own" {}
data "aws_region" "china" { provider = aws.china }
data "aws_region" "by_name" { name = "ap-south-1" }
data "aws_region" "by_endpoint" { endpoint = "ec2.us-west-2.amazonaws.com" }
data "aws_region" "other" {
  for_each = toset([
    "af-south-1", "ap-east-1", "ap-east-2", "ap-northeast-1", "ap-northeast-2", "ap-northeast-3", "ap-south-1", "ap-south-2",
    "ap-southeast-1", "ap-southeast-2", "ap-southeast-3", "ap-southeast-4", "ap-southeast-5", "ap-southeast-6", "ap-southeast-7",
    "ca-central-1", "ca-west-1", "eu-central-1", "eu-central-2", "eu-north-1", "eu-south-1", "eu-south-2", "eu-west-1", "eu-west-2",
    "eu-west-3", "il-central-1", "me-central-1", "me-south-1", "mx-central-1", "sa-east-1", "us-east-1", "us-east-2", "us-west-1",
    "us-west-2",
  ])
  region = each.key
}
data "aws_partition" "own" {}
data "aws_partition" "china" { provider = aws.china }
data "aws_default_tags" "own" {}
data "aws_default_tags" "china" { provider = aws.china }
data "aws_service_principal" "own" { service_name = "logs" }
data "aws_service_principal" "elsewhere" {
  for_each     = { for pair in setproduct(["logs", "ec2", "s3", "codedeploy", "elasticmapreduce", "cloudhsm", "config", "workspaces", "dms"], ["cn-north-1", "us-iso-east-1", "us-isob-east-1", "us-gov-west-1", "eusc-de-east-1"]) : join(" ", pair) => pair }
  service_name = each.value[0]
  region       = each.value[1]
}
data "aws_arn" "role" { arn = "arn:aws:iam::123456789012:role/a:b/c" }
data "aws_service" "by_id" { service_id = "s3" }
data "aws_service" "by_name" { dns_name = "rds.us-west-2.amazonaws.com" }
data "aws_service" "by_reverse_name" { reverse_dns_name = "com.amazonaws.us-east-2.ecr.api" }
data "aws_billing_service_account" "own" {}
data "aws_cloudfront_log_delivery_canonical_user_id" "own" {}
data "aws_elb_service_account" "all" {
  for_each = toset(["af-south-1", "ap-east-1", "ap-northeast-1", "ap-northeast-2", "ap-northeast-3", "ap-south-1", "ap-southeast-1", "ap-southeast-2", "ap-southeast-3", "ca-central-1", "eu-central-1", "eu-north-1", "eu-south-1", "eu-west-1", "eu-west-2", "eu-west-3", "me-south-1", "sa-east-1", "us-east-1", "us-east-2", "us-west-1", "us-west-2"])
  region   = each.key
}
data "aws_lb_hosted_zone_id" "application" {
  for_each = data.aws_elb_service_account.all
  region   = each.key
}
data "aws_lb_hosted_zone_id" "network" {
  for_each           = data.aws_elb_service_account.all
  region             = each.key
  load_balancer_type = "network"
}

data "aws_ecr_lifecycle_policy_document" "images" {
  rule {
    priority    = 2
    description = "Old <releases>"
    selection {
      tag_status      = "tagged"
      tag_prefix_list = ["v", "r"]
      count_type      = "imageCountMoreThan"
      count_number    = 10
    }
  }
  rule {
    priority = 1
    action {
      type                 = "transition"
      target_storage_class = "archive"
    }
    selection {
      tag_status       = "tagged"
      tag_pattern_list = ["a*"]
      storage_class    = "standard"
      count_type       = "sinceImagePushed"
      count_unit       = "days"
      count_number     = 7
    }
  }
}

data "aws_cloudwatch_log_data_protection_policy_document" "logs" {
  name        = "logs"
  description = "Masks addresses"
  configuration {
    custom_data_identifier {
      name  = "Badge"
      regex = "B-\\d+"
    }
  }
  statement {
    sid              = "Audit"
    data_identifiers = ["b", "a", "c"]
    operation {
      audit {
        findings_destination {
          cloudwatch_logs { log_group = "findings" }
          firehose { delivery_stream = "findings" }
          s3 { bucket = "findings" }
        }
      }
    }
  }
  statement {
    data_identifiers = ["a"]
    operation {
      deidentify {
        mask_config {}
      }
    }
  }
}

output "regions" { value = [data.aws_region.own, data.aws_region.china, data.aws_region.by_name, data.aws_region.by_endpoint] }
output "descriptions" { value = { for name, region in data.aws_region.other : name => region.description } }
output "partitions" { value = [data.aws_partition.own, data.aws_partition.china] }
output "default_tags" { value = [data.aws_default_tags.own, data.aws_default_tags.china] }
output "principal" { value = data.aws_service_principal.own }
output "principals" { value = { for key, principal in data.aws_service_principal.elsewhere : key => principal.name } }
output "arn" { value = data.aws_arn.role }
output "services" { value = [data.aws_service.by_id, data.aws_service.by_name, data.aws_service.by_reverse_name] }
output "accounts" { value = [data.aws_billing_service_account.own, data.aws_cloudfront_log_delivery_canonical_user_id.own, data.aws_elb_service_account.all["eu-west-1"]] }
output "load_balancing" { value = { for name, account in data.aws_elb_service_account.all : name => "${account.id} ${data.aws_lb_hosted_zone_id.application[name].id} ${data.aws_lb_hosted_zone_id.network[name].id}" } }
output "lifecycle" { value = data.aws_ecr_lifecycle_policy_document.images.json }
output "protection" { value = data.aws_cloudwatch_log_data_protection_policy_document.logs }
