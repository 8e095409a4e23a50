run "sound" {
  command = plan
}
