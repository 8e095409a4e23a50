variables {
  team = "core"
}

provider "aws" {
  region = "eu-west-1"
  default_tags { tags = { Team = var.team } }
}

run "create" {
  assert {
    condition     = aws_vpc.this.instance_tenancy == "default" && aws_vpc.this.tags_all.Team == "core" && data.aws_region.this.region == "eu-west-1" && startswith(aws_vpc.this.arn, "arn:aws:ec2:eu-west-1:")
    error_message = "The condition is false."
  }
}

run "replace" {
  variables {
    cidr = "10.1.0.0/16"
  }
  assert {
    condition     = output.id != run.create.id
    error_message = "The condition is false."
  }
}
