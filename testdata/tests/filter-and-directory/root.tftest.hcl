run "in_root" {
  command = plan
}
