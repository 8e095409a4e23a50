variable "teams" {
  type    = list(string)
  default = ["search", "reports"]
}

resource "aws_s3_bucket" "team" {
  count = length(var.teams)

  bucket = "example-${var.teams[count.index]}"
}

output "buckets" {
  value = aws_s3_bucket.team[*].bucket
}
