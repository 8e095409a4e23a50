provider "aws" {
  region = "eu-west-1"
}

run "create" {
  variables {
    log_days = 30
  }

  assert {
    condition     = aws_subnet.zone["b"].availability_zone == "eu-west-1b"
    error_message = "Subnets follow the provider's region."
  }

  assert {
    condition     = aws_vpc.this.enable_dns_support
    error_message = "DNS is on by default."
  }
}

run "refuses_a_bare_address" {
  command = plan

  variables {
    cidr = "10.0.0.1"
  }

  expect_failures = [var.cidr]
}
