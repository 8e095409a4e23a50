terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 6.0" }
  }
}

variable "name" {
  type    = string
  default = "shop"
}

variable "cidr" {
  type    = string
  default = "10.0.0.0/16"

  validation {
    condition     = can(cidrsubnet(var.cidr, 8, 0))
    error_message = "The network must be a CIDR block with room for subnets."
  }
}

variable "zones" {
  description = "The number of each zone's subnet, by the zone's letter."
  type        = map(number)
  default     = { a = 0, b = 1, c = 2 }
}

variable "log_days" {
  description = "How long to keep flow logs; null for no logs."
  type        = number
  default     = null
}

data "aws_region" "this" {}

resource "aws_vpc" "this" {
  cidr_block = var.cidr
  tags       = { Name = var.name }
}

resource "aws_subnet" "zone" {
  for_each = var.zones

  vpc_id            = aws_vpc.this.id
  availability_zone = "${data.aws_region.this.region}${each.key}"
  cidr_block        = cidrsubnet(var.cidr, 8, each.value)
}

module "flow_logs" {
  source = "./flow-logs"
  count  = var.log_days == null ? 0 : 1

  vpc_id = aws_vpc.this.id
  days   = var.log_days
}

output "vpc_id" {
  value = aws_vpc.this.id
}

output "cidrs" {
  value = { for zone, subnet in aws_subnet.zone : zone => subnet.cidr_block }
}
