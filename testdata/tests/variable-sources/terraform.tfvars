size = 2

helper = "from-file"
