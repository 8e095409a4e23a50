module "a" { source = "./m" }
removed { from = module.a }
