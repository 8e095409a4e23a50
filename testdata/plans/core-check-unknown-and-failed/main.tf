resource "terraform_data" "a" { input = 1 }
check "mixed" {
  assert {
    condition = terraform_data.a.id != ""
    error_message = "A."
  }
  assert {
    condition = terraform_data.a.input == 2
    error_message = "B."
  }
}
check "later" {
  assert {
    condition = terraform_data.a.id != ""
    error_message = "A."
  }
}
