ephemeral "random_password" "this" { length = 8 }
