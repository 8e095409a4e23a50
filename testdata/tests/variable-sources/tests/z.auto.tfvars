name = "automatic"
