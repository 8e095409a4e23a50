# Policy documents: the order of lists, merged principals and conditions, escapes, and source and override documents.
data "aws_iam_policy_document" "empty" {}

data "aws_iam_policy_document" "lists" {
  policy_id = "lists <&> é\u2028"

  statement {}
  statement {
    sid           = "Order"
    effect        = "Deny"
    actions       = ["s3:Put*", "S3:get", "ec2:*", "a:&{b}"]
    not_actions   = ["one"]
    resources     = ["arn:aws:s3:::home/&{aws:username}/*", "*", "z", "$${literal}"]
    not_resources = ["b&{c}", "a"]
  }
  statement {
    sid       = ""
    actions   = [""]
    resources = []
  }
}

data "aws_iam_policy_document" "old_version" {
  version = "2008-10-17"

  statement {
    resources = ["a"]
  }
}

data "aws_iam_policy_document" "principals" {
  dynamic "statement" {
    for_each = [
      [["*", ["*"]]],
      [["AWS", ["*"]]],
      [["*", ["*", "x"]]],
      [["*", ["*"]], ["AWS", ["a"]]],
      [["AWS", []]],
      [["AWS", ["b", "a", "c&{d}"]], ["Service", ["s"]], ["Federated", ["f", "g"]]],
      [["AWS", ["a"]], ["AWS", ["b"]]],
      [["AWS", ["a"]], ["AWS", ["b"]], ["AWS", ["c"]], ["AWS", ["d"]], ["AWS", ["e"]]],
      [["AWS", ["a", "z"]], ["AWS", ["b"]], ["AWS", ["c", "y", "a"]]],
      [["Service", ["ec2.amazonaws.com"]], ["Service", ["lambda.amazonaws.com", "ecs.amazonaws.com"]]],
      [["AWS", []], ["AWS", ["b"]]],
    ]
    content {
      dynamic "principals" {
        for_each = statement.value
        content {
          type        = principals.value[0]
          identifiers = principals.value[1]
        }
      }
    }
  }
  statement {
    not_principals {
      type        = "AWS"
      identifiers = ["a", "b"]
    }
  }
}

data "aws_iam_policy_document" "conditions" {
  dynamic "statement" {
    for_each = [
      [["StringLike", "s3:prefix", ["", "home/", "home/&{aws:username}/"]]],
      [["StringLike", "k", [""]]],
      [["Bool", "k&{x}", [true]], ["ArnLike", "b", ["z", "a", "m", "a"]], ["ArnLike", "a", []]],
      [["T", "k", ["a"]], ["T", "k", ["b"]]],
      [["T", "k", ["a"]], ["T", "k", ["b"]], ["T", "k", ["c"]], ["T", "k", ["d"]], ["T", "k", ["e"]]],
      [["T", "k", ["x", "a"]], ["T", "k", ["b"]], ["T", "k", ["c", "y", "a"]]],
    ]
    content {
      dynamic "condition" {
        for_each = statement.value
        content {
          test     = condition.value[0]
          variable = condition.value[1]
          values   = condition.value[2]
        }
      }
    }
  }
}

locals {
  first = jsonencode({
    Version = "2008-10-17"
    Id      = "first"
    Extra   = 1
    Statement = [
      { Sid = "A", Effect = "Allow", Action = ["b", "a", "c"], Resource = ["*"], Principal = "*", Unknown = true },
      { Sid = "B", Action = "x", NotResource = [], Principal = { AWS = ["b", "c", "a"], Service = "s", Federated = ["f"] } },
      { Effect = "Deny", Principal = { AWS = "*" }, Condition = { Bool = { a = true, b = "false" }, S = { c = ["z", "a"], d = ["one"], e = [] } } },
      { effect = "Allow", ACTION = { b = 1.50, a = [null, 1e21] }, Resource = "", NotAction = null, Condition = {}, Principal = {} },
      { Principal = { "*" = "*" }, NotPrincipal = "other", Condition = { N = { n = 5, m = 1.5 } } },
      { Principal = { "*" = ["*"] }, NotPrincipal = { AWS = [] }, Resource = "&{kept}" },
    ]
  })
  second = jsonencode({ Id = "second", Statement = [{ Sid = "C", Effect = "Deny" }, { Effect = "Allow" }] })
  third  = jsonencode({ Version = "2013", Statement = [{ Sid = "A", Effect = "Deny" }, { Sid = "D" }, { Sid = "D", Effect = "Allow" }] })
}

data "aws_iam_policy_document" "source" {
  source_policy_documents = [local.first]
}

data "aws_iam_policy_document" "merged" {
  source_policy_documents   = [local.first, "", local.second]
  override_policy_documents = [local.third, "", "{}", jsonencode({ Statement = [{ Sid = "C", Action = "last" }] })]

  statement {
    sid     = "B"
    actions = ["own"]
  }
  statement {
    actions = ["unnamed"]
  }
}

data "aws_iam_policy_document" "no_statements" {
  version                 = "2008-10-17"
  policy_id               = "own"
  source_policy_documents = [data.aws_iam_policy_document.empty.json, jsonencode({ Id = "source", Statement = [] }), "null"]
}

output "documents" {
  value = {
    empty         = data.aws_iam_policy_document.empty
    lists         = data.aws_iam_policy_document.lists
    old_version   = data.aws_iam_policy_document.old_version.json
    principals    = data.aws_iam_policy_document.principals.minified_json
    conditions    = data.aws_iam_policy_document.conditions.minified_json
    source        = data.aws_iam_policy_document.source.json
    merged        = data.aws_iam_policy_document.merged.minified_json
    no_statements = data.aws_iam_policy_document.no_statements.json
  }
}
