run "first" {
  command = plan
  variables {
    input = run.nowhere.input
  }
}
