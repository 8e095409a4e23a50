# Made-up answers and objects that must agree with their questions and with each other.
provider "aws" {
  region = "eu-west-1"
}

data "aws_ami" "arm" {
  owners     = ["amazon"]
  name_regex = "^al2023-ami-\\d{4}\\..*-arm64$"
}

data "aws_ami" "ubuntu" {
  owners = ["099720109477"]
  filter {
    name   = "name"
    values = ["ubuntu/images/*-amd64-server-*"]
  }
}

data "aws_availability_zones" "some" {
  exclude_names = ["eu-west-1b"]
}

data "aws_vpc" "shared" {
  filter {
    name   = "tag:Name"
    values = ["shared"]
  }
}

data "aws_subnets" "shared" {
  filter {
    name   = "vpc-id"
    values = [data.aws_vpc.shared.id]
  }
}

data "aws_subnet" "shared" {
  for_each = toset(data.aws_subnets.shared.ids)
  id       = each.key
}

data "aws_efs_file_system" "given" {
  file_system_id = "fs-0a1b"
}

data "aws_ec2_instance_type" "large" {
  instance_type = "m7g.2xlarge"
}

data "aws_iam_session_context" "deployer" {
  arn = "arn:aws:sts::210987654321:assumed-role/deploy/pipeline"
}

data "aws_ssm_parameter" "image" {
  name = "/aws/service/ecs/optimized-ami/amazon-linux-2023/recommended"
}

resource "aws_vpc" "own" {
  cidr_block = "10.7.0.0/16"
}

resource "aws_subnet" "small" {
  vpc_id            = aws_vpc.own.id
  cidr_block        = "10.7.3.16/28"
  availability_zone = "eu-west-1c"
  tags              = { Tier = "small" }
}

data "aws_subnet" "found" {
  vpc_id = aws_subnet.small.vpc_id
  tags   = { Tier = "small" }
}

resource "aws_instance" "full" {
  count         = 11
  ami           = data.aws_ami.arm.id
  instance_type = "t4g.nano"
  subnet_id     = aws_subnet.small.id
}

resource "aws_security_group" "web" {
  name_prefix = "web-"
}

resource "aws_lb" "entry" {
  name    = "entry"
  subnets = data.aws_subnets.shared.ids
}

resource "aws_sqs_queue" "orders" {
  name = "orders"
}

resource "aws_iam_role" "app" {
  name               = "app"
  path               = "/services/"
  assume_role_policy = "{}"
}

resource "aws_route53_zone" "public" {
  name = "example.org"
}

resource "aws_route53_record" "short" {
  zone_id = aws_route53_zone.public.zone_id
  name    = "Api.eu"
  type    = "A"
  ttl     = 60
  records = [aws_instance.full[0].private_ip]
}

resource "aws_acm_certificate" "wildcard" {
  domain_name               = "example.org"
  subject_alternative_names = ["*.example.org", "other.example.org"]
  validation_method         = "DNS"
}

resource "random_password" "strict" {
  length      = 12
  min_numeric = 10
  special     = false
}

output "answers" {
  value = {
    arm_image        = "${data.aws_ami.arm.name} ${data.aws_ami.arm.architecture}"
    ubuntu_image     = "${data.aws_ami.ubuntu.owner_id} ${data.aws_ami.ubuntu.architecture}"
    zones            = join(" ", data.aws_availability_zones.some.names)
    vpc_name         = data.aws_vpc.shared.tags.Name
    subnet_zones     = join(" ", sort([for subnet in data.aws_subnet.shared : subnet.availability_zone]))
    subnets_in_vpc   = alltrue([for subnet in data.aws_subnet.shared : subnet.vpc_id == data.aws_vpc.shared.id])
    instance_type    = "${one(data.aws_ec2_instance_type.large.supported_architectures)} ${data.aws_ec2_instance_type.large.default_vcpus} ${data.aws_ec2_instance_type.large.memory_size}"
    issuer           = data.aws_iam_session_context.deployer.issuer_arn
    image_parameter  = can(regex("^ami-[0-9a-f]{17}$", jsondecode(data.aws_ssm_parameter.image.insecure_value).image_id))
    found_own_subnet = data.aws_subnet.found.id == aws_subnet.small.id
    addresses        = join(" ", sort([for instance in aws_instance.full : trimprefix(instance.private_ip, "10.7.3.")]))
    instance_zone    = aws_instance.full[0].availability_zone
    generated_name   = can(regex("^web-\\w{26}$", aws_security_group.web.name))
    role             = aws_iam_role.app.arn
    record           = aws_route53_record.short.fqdn
    certificate_id   = aws_acm_certificate.wildcard.id == aws_acm_certificate.wildcard.arn
    balancer         = replace(aws_lb.entry.id, "/[0-9a-f]{16}$/", "")
    queue            = aws_sqs_queue.orders.id
    zone_id          = aws_subnet.small.availability_zone_id
    file_system      = data.aws_efs_file_system.given.dns_name
    validation_names = length(distinct(aws_acm_certificate.wildcard.domain_validation_options[*].resource_record_name))
    password         = nonsensitive(length(random_password.strict.result) == 12 && length(regexall("\\d", random_password.strict.result)) >= 10)
  }
}
