teams = ["billing", "search", "reports"]
