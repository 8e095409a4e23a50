# The AWS provider's functions on awkward arguments.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

locals {
  arns = [
    "arn:aws:iam::123456789012:role/a/b/c", "arn:aws:iam::123456789012:role/", "arn:aws:iam::123456789012:role/a/", "arn:aws:iam::1:user/a",
    "arn:aws:iam:us-east-1:1:role/a", "arn:aws:sts::1:role/a", "arn:::::", "arn::::", "arn:a:b:c:d:e:f:g", "ARN:a:b:c:d:e", "",
  ]
}

output "parsed" { value = [for arn in local.arns : try(provider::aws::arn_parse(arn), "error")] }
output "trimmed" { value = [for arn in local.arns : try(provider::aws::trim_iam_role_path(arn), "error")] }
output "built" { value = [provider::aws::arn_build("", "", "", "", ""), provider::aws::arn_build("a", "b", "c", 1, "e:f"), try(provider::aws::arn_build(null, "", "", "", ""), "error")] }
output "agents" { value = [for a in [["p", "1", "c"], ["p", "", "c"], ["p", "1", ""], ["p", "", ""], ["", "1", "c"]] : try(provider::aws::user_agent(a...), "error")] }
