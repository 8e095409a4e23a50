resource "terraform_data" "a" {
  provisioner "local-exec" {
    command = "echo ${self.id} ${terraform_data.b.id}"
    on_failure = continue
  }
  provisioner "local-exec" {
    when = destroy
    command = "echo ${self.id}"
  }
}
resource "terraform_data" "b" {}
