variable "seed" {}

resource "random_pet" "c" {
  for_each = toset(["x", "y"])
  prefix   = var.seed
}

output "name" {
  value = random_pet.c["x"].id
}
