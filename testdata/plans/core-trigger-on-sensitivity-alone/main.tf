resource "terraform_data" "a" {
  input = { hidden = sensitive("x"), shown = "x", plain = "x", secret = sensitive("x") }
}

resource "terraform_data" "b" {
  input = sensitive({ k = "x" })
}

resource "terraform_data" "hidden" {
  lifecycle {
    replace_triggered_by = [terraform_data.a.input.hidden]
  }
}

resource "terraform_data" "shown" {
  lifecycle {
    replace_triggered_by = [terraform_data.a.input.shown]
  }
}

resource "terraform_data" "plain" {
  lifecycle {
    replace_triggered_by = [terraform_data.a.input.plain]
  }
}

resource "terraform_data" "secret" {
  lifecycle {
    replace_triggered_by = [terraform_data.a.input.secret]
  }
}

resource "terraform_data" "inside" {
  lifecycle {
    replace_triggered_by = [terraform_data.b.input.k]
  }
}
