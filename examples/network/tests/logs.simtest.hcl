run "retention" {
  command = plan

  for_each = {
    month = { days = 30, error = null }
    week  = { days = 7, error = "at least 30 days" }
  }

  variables { log_days = each.value.days }

  expect_error {
    from    = module.flow_logs.var.days
    message = each.value.error
  }
}
