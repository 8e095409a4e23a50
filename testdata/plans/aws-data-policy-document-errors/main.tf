# Policy documents that the provider refuses when it reads them.
data "aws_iam_policy_document" "same_sid" {
  statement { sid = "A" }
  statement { sid = "A" }
}

data "aws_iam_policy_document" "same_sid_in_sources" {
  source_policy_documents = [for i in range(2) : jsonencode({ Statement = [{}, { Sid = "A" }] })]
}

data "aws_iam_policy_document" "variable_in_old_resource" {
  version = "2008-10-17"
  statement { resources = ["a&{b}"] }
}

data "aws_iam_policy_document" "variable_in_old_condition" {
  version = "2008-10-17"
  statement {
    condition {
      test     = "T"
      variable = "k"
      values   = ["a&{b}", "c"]
    }
  }
}

data "aws_iam_policy_document" "variable_in_old_principal" {
  version = "2008-10-17"
  statement {
    not_principals {
      type        = "AWS"
      identifiers = ["a&{b}"]
    }
  }
}

data "aws_iam_policy_document" "bad_source" {
  for_each = {
    single    = { Statement = { Effect = "Allow" } }
    list      = []
    sid       = { Statement = [{ Sid = 1 }] }
    version   = { Version = true }
    statement = { Statement = ["x"] }
    principal = { Statement = [{ Principal = ["a"] }] }
    account   = { Statement = [{ Principal = { AWS = 1 } }] }
    accounts  = { Statement = [{ Principal = { AWS = [1] } }] }
    condition = { Statement = [{ Condition = { T = "a" } }] }
  }
  source_policy_documents = ["{}", jsonencode(each.value)]
}

data "aws_iam_policy_document" "bad_override" {
  override_policy_documents = [jsonencode({ Statement = { Effect = "Allow" } })]
}
