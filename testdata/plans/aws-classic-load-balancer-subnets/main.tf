# A classic load balancer is replaced only if it keeps none of its subnets.
# The prior state is made up: the provider cannot create one against moto.
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "zone" {
  for_each = { a = 1, b = 2, c = 3 }

  vpc_id            = aws_vpc.main.id
  cidr_block        = cidrsubnet("10.0.0.0/16", 8, each.value)
  availability_zone = "us-east-1${each.key}"
}

resource "aws_elb" "entry" {
  for_each = { some = ["a", "c"], all = ["b"] }

  name    = each.key
  subnets = [for zone in each.value : aws_subnet.zone[zone].id]

  listener {
    instance_port     = 80
    instance_protocol = "http"
    lb_port           = 80
    lb_protocol       = "http"
  }
}
