resource "terraform_data" "start" {
  input            = "2090-01-01T00:00:00Z"
  triggers_replace = 1
}

resource "time_rotating" "kept" {
  rfc3339       = terraform_data.start.output
  rotation_days = 30
}

resource "time_rotating" "added" {
  rfc3339        = terraform_data.start.output
  rotation_years = 90
}

resource "time_rotating" "changed" {
  rfc3339        = "2091-01-01T00:00:00Z"
  rotation_years = 90
}

resource "time_static" "kept" {
  rfc3339 = terraform_data.start.output
}

resource "time_static" "added" {
  rfc3339 = terraform_data.start.output
}

resource "time_static" "changed" {
  rfc3339 = "2091-01-01T00:00:00Z"
}

resource "time_rotating" "untriggered" {
  rfc3339       = terraform_data.start.output
  rotation_days = 30
}
