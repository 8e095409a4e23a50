variables {
  a = 1
}
