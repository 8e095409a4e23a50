variables {
  password = "long-enough"
}

mock_provider "aws" {
  mock_resource "aws_instance" { defaults = { root_block_device = { volume_id = "vol-1" }, ebs_block_device = { iops = 5 } } }
  mock_resource "aws_acm_certificate" { defaults = { domain_validation_options = [{ domain_name = "example.com" }] } }
}

run "planned" {
  command = plan
  assert {
    condition     = aws_instance.this.tags == null && aws_instance.this.timeouts == null && length(aws_instance.this.launch_template) == 0 && aws_instance.this.source_dest_check == null
    error_message = "The condition is false."
  }
  assert {
    condition     = one(aws_security_group.this.ingress).protocol == "6" && one(aws_security_group.this.ingress).description == null && aws_security_group.this.description == null
    error_message = "The condition is false."
  }
  assert {
    condition     = issensitive(data.aws_ssm_parameter.this.value) && length(data.aws_ami.this.region) == 8 && data.aws_ami.this.most_recent == null
    error_message = "The condition is false."
  }
}

run "applied" {
  assert {
    condition     = aws_instance.this.root_block_device[0].volume_id == "vol-1" && one(aws_instance.this.ebs_block_device).iops == 5 && length(aws_instance.this.tags_all) == 0
    error_message = "The condition is false."
  }
  assert {
    condition     = aws_ssm_parameter.this.value_wo == null && length(aws_security_group.this.egress) == 0
    error_message = "The condition is false."
  }
  assert {
    condition     = length(one(aws_acm_certificate.this.domain_validation_options).resource_record_name) == 8
    error_message = "The condition is false."
  }
}

run "updated" {
  command = plan
  variables {
    size = 9
  }
  assert {
    condition     = aws_instance.this.root_block_device[0].volume_id == "vol-1" && aws_instance.this.root_block_device[0].volume_size == 9 && aws_instance.this.id != ""
    error_message = "The condition is false."
  }
}

run "computed_is_unknown_in_a_first_plan" {
  command   = plan
  state_key = "other"
  assert {
    condition     = aws_security_group.this.name != ""
    error_message = "The condition is false."
  }
}
