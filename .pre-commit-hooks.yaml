- id: simulate-validate
  name: simulate validate
  description: Checks every root module, with no init and no credentials
  entry: simulate validate -recursive -partial
  language: rust
  files: &terraform-files \.(tf|tofu|tfvars)(\.json)?$|\.(tfmock\.hcl|tftpl)$
  pass_filenames: false
- id: simulate-plan
  name: simulate plan
  description: Plans every root module against mock data
  entry: simulate plan -recursive -partial
  language: rust
  files: *terraform-files
  pass_filenames: false
