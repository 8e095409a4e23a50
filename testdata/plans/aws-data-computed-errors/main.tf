# Questions that the provider's own tables cannot answer.
data "aws_region" "name" { name = "moon-1" }
data "aws_region" "endpoint" { endpoint = "example.com" }
data "aws_region" "two" {
  name     = "us-west-1"
  endpoint = "ec2.us-west-2.amazonaws.com"
}
data "aws_service_principal" "region" {
  service_name = "s3"
  region       = "us-moon-1"
}
data "aws_elb_service_account" "new_region" { region = "eu-south-2" }
data "local_file" "absent" { filename = "absent.txt" }
