# Forgotten objects that are deposed or have moved.

removed {
  from = terraform_data.gateway
  lifecycle {
    destroy = false
  }
}

moved {
  from = terraform_data.server
  to   = terraform_data.renamed
}

removed {
  from = terraform_data.renamed
  lifecycle {
    destroy = false
  }
}
