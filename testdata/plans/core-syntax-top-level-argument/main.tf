region = "x"
resources "a" "b" {}
