# The functions of the time and local providers on awkward arguments.
terraform {
  required_providers {
    local = { source = "hashicorp/local" }
    time  = { source = "hashicorp/time" }
  }
}

output "timestamps" {
  value = [
    for text in [
      "2023-07-25T23:43:16Z", "2021-01-03T00:00:00+05:30", "2024-12-30T23:59:59.999-08:00", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59Z",
      "2024-02-29T1:02:03Z", "2023-01-01T00:00:00,5Z", "2023-01-01T00:00:00+24:00", "2023-02-29T00:00:00Z", "2023-01-01T24:00:00Z",
      "2023-01-01T00:00:60Z", "2023-01-01t00:00:00z", "2023-01-01 00:00:00Z", "2023-01-01T00:00:00", "2023-01-01T00:00:00+25:00", "",
    ] : try(provider::time::rfc3339_parse(text), "error")
  ]
}
output "unix" { value = [for n in [0, -1, 1690328596, 253402300800, -62198755200, 1.5, 1e30] : try(provider::time::unix_timestamp_parse(n), "error")] }
output "durations" {
  value = [
    for text in ["1h30m", "-1.5h", "0", "+0", ".5s", "1.s", "1us1µs1ns", "100ms", "20m", "2562047h", "2562048h", "1d", "1", "", ".s", "1h 1m"] :
    try(provider::time::duration_parse(text), "error")
  ]
}
output "directories" { value = [for path in [".", "absent", "main.tf", ""] : try(provider::local::direxists(path), "error")] }
