a = "ten"
