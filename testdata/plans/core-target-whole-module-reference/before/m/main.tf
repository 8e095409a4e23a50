resource "terraform_data" "gone" {
}

module "sub" {
  source = "./n"
}

resource "terraform_data" "k" {
  count = 2
}

output "v" {
  value = 1
}
