# Data sources of the small providers, which need nothing but their arguments and local files.
data "cloudinit_config" "plain" {
  gzip          = false
  base64_encode = false

  part {
    content = "#!/bin/sh\necho é\n"
  }
  part {
    content      = ""
    content_type = "text/cloud-config"
    filename     = "a \"b\".yaml"
    merge_type   = "list(append)+dict(recurse_array)"
  }
}

data "cloudinit_config" "encoded" {
  gzip     = false
  boundary = "//"

  part {
    content      = "x"
    filename     = ""
  }
}

data "cloudinit_config" "compressed" {
  part {
    content = "x"
  }
}

data "local_file" "greeting" { filename = "greeting.txt" }
data "local_sensitive_file" "greeting" { filename = "${path.module}/greeting.txt" }
data "null_data_source" "values" { inputs = { a = "b" } }

output "plain" { value = data.cloudinit_config.plain }
output "encoded" { value = data.cloudinit_config.encoded }
output "compressed" { value = data.cloudinit_config.compressed }
output "file" { value = data.local_file.greeting }
output "sensitive_file" { value = data.local_sensitive_file.greeting.content_sha256 }
output "null" { value = [data.null_data_source.values.id, data.null_data_source.values.outputs, data.null_data_source.values.has_computed_default] }
