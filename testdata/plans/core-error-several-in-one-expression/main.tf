locals {
  mixed          = [{ a = 1 }, null]
  each_element   = local.mixed[*][0]
  after_splat    = abs(local.mixed[*].a)
  after_argument = strcontains({}["a"], ["b"])
  after_source   = [cidrsubnets("10.0.0.0/16", -1), 1][2]
  each_argument = trim(
    ["a"],
    ["b"],
  )
}
