run "create" {}

run "removing_a_subnet_leaves_the_others" {
  command = plan
  variables { zones = { a = 0, c = 2 } }

  expect_plan {
    delete  = [aws_subnet.zone["b"]]
    replace = []
    known   = [output.vpc_id]
  }
}

run "renaming" {
  command = plan
  variables { name = "store" }

  expect_plan { snapshot = true }
}
