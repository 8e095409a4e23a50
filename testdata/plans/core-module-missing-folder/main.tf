module "m" { source = "./none" }
