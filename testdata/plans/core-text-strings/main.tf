# Plain, multi-line and JSON strings in a diff.

locals {
  edits = {
    empty_to_text       = "a"
    text_to_empty       = ""
    null_to_empty       = ""
    empty_to_null       = null
    empty_added         = ""
    empty_to_unknown    = terraform_data.token.id
    lines_edited        = "a\nB\nc\ne\nf\ng\n"
    lines_same_count    = "b\nc\nd"
    line_to_lines       = "a\nb"
    lines_to_line       = "c"
    lines_to_unknown    = terraform_data.token.id
    lines_to_null       = null
    lines_swapped       = "b\na\nc"
    lines_inserted      = "a\nx\n\tb\nc"
    json_of_lines       = "{\n  \"a\": 1\n}\n"
    lines_padded        = "\n  a\n\n"
    one_line_ended      = "a\n"
    lines_to_number     = 1
    json_added          = jsonencode({ a = 1, b = [true, null], c = {}, "d e" = "", f = [] })
    json_edited         = jsonencode({ id = 1, a = 1, b = [1, 2, 4, 5], c = { d = "z" }, new = null, n = 1 })
    json_spaces         = "{\"a\":[1,2]}"
    json_empty          = "{}"
    json_empty_list     = "[ ]"
    json_empty_filled   = jsonencode({ a = 1 })
    json_to_text        = "a"
    text_to_json        = jsonencode([1])
    json_to_unknown     = terraform_data.token.id
    json_list_to_object = jsonencode({ a = 1 })
    json_in_json        = jsonencode({ a = jsonencode({ b = 2 }), t = "x\nz" })
    json_invalid        = "{b"
    json_trailing       = "{} x"
    json_indented       = " {}"
    json_numbers        = "[1.0, 0.10, 12345678901234567890123]"
    json_number_form    = "[1]"
    json_to_lines       = "a\nb"
    json_statements     = jsonencode([{ a = 1, b = 3 }, { a = 3 }, { a = 4 }])
    numbers             = [1e-7, -5, 12345678901234567890]
    bool_to_text        = "true"
  }
}

resource "terraform_data" "token" {
  triggers_replace = 2
}

resource "terraform_data" "whole" {
  triggers_replace = local.edits
}

resource "terraform_data" "empty_to_text" {
  triggers_replace = local.edits.empty_to_text
}

output "empty_to_text" {
  value = local.edits.empty_to_text
}

resource "terraform_data" "text_to_empty" {
  triggers_replace = local.edits.text_to_empty
}

output "text_to_empty" {
  value = local.edits.text_to_empty
}

resource "terraform_data" "null_to_empty" {
  triggers_replace = local.edits.null_to_empty
}

output "null_to_empty" {
  value = local.edits.null_to_empty
}

resource "terraform_data" "empty_to_null" {
  triggers_replace = local.edits.empty_to_null
}

output "empty_to_null" {
  value = local.edits.empty_to_null
}

resource "terraform_data" "empty_added" {
  triggers_replace = local.edits.empty_added
}

output "empty_added" {
  value = local.edits.empty_added
}

resource "terraform_data" "empty_to_unknown" {
  triggers_replace = local.edits.empty_to_unknown
}

output "empty_to_unknown" {
  value = local.edits.empty_to_unknown
}

resource "terraform_data" "lines_edited" {
  triggers_replace = local.edits.lines_edited
}

output "lines_edited" {
  value = local.edits.lines_edited
}

resource "terraform_data" "lines_same_count" {
  triggers_replace = local.edits.lines_same_count
}

output "lines_same_count" {
  value = local.edits.lines_same_count
}

resource "terraform_data" "line_to_lines" {
  triggers_replace = local.edits.line_to_lines
}

output "line_to_lines" {
  value = local.edits.line_to_lines
}

resource "terraform_data" "lines_to_line" {
  triggers_replace = local.edits.lines_to_line
}

output "lines_to_line" {
  value = local.edits.lines_to_line
}

resource "terraform_data" "lines_to_unknown" {
  triggers_replace = local.edits.lines_to_unknown
}

output "lines_to_unknown" {
  value = local.edits.lines_to_unknown
}

resource "terraform_data" "lines_to_null" {
  triggers_replace = local.edits.lines_to_null
}

output "lines_to_null" {
  value = local.edits.lines_to_null
}

resource "terraform_data" "lines_swapped" {
  triggers_replace = local.edits.lines_swapped
}

output "lines_swapped" {
  value = local.edits.lines_swapped
}

resource "terraform_data" "lines_inserted" {
  triggers_replace = local.edits.lines_inserted
}

output "lines_inserted" {
  value = local.edits.lines_inserted
}

resource "terraform_data" "json_of_lines" {
  triggers_replace = local.edits.json_of_lines
}

output "json_of_lines" {
  value = local.edits.json_of_lines
}

resource "terraform_data" "lines_padded" {
  triggers_replace = local.edits.lines_padded
}

output "lines_padded" {
  value = local.edits.lines_padded
}

resource "terraform_data" "one_line_ended" {
  triggers_replace = local.edits.one_line_ended
}

output "one_line_ended" {
  value = local.edits.one_line_ended
}

resource "terraform_data" "lines_to_number" {
  triggers_replace = local.edits.lines_to_number
}

output "lines_to_number" {
  value = local.edits.lines_to_number
}

resource "terraform_data" "json_added" {
  triggers_replace = local.edits.json_added
}

output "json_added" {
  value = local.edits.json_added
}

resource "terraform_data" "json_edited" {
  triggers_replace = local.edits.json_edited
}

output "json_edited" {
  value = local.edits.json_edited
}

resource "terraform_data" "json_spaces" {
  triggers_replace = local.edits.json_spaces
}

output "json_spaces" {
  value = local.edits.json_spaces
}

resource "terraform_data" "json_empty" {
  triggers_replace = local.edits.json_empty
}

output "json_empty" {
  value = local.edits.json_empty
}

resource "terraform_data" "json_empty_list" {
  triggers_replace = local.edits.json_empty_list
}

output "json_empty_list" {
  value = local.edits.json_empty_list
}

resource "terraform_data" "json_empty_filled" {
  triggers_replace = local.edits.json_empty_filled
}

output "json_empty_filled" {
  value = local.edits.json_empty_filled
}

resource "terraform_data" "json_to_text" {
  triggers_replace = local.edits.json_to_text
}

output "json_to_text" {
  value = local.edits.json_to_text
}

resource "terraform_data" "text_to_json" {
  triggers_replace = local.edits.text_to_json
}

output "text_to_json" {
  value = local.edits.text_to_json
}

resource "terraform_data" "json_to_unknown" {
  triggers_replace = local.edits.json_to_unknown
}

output "json_to_unknown" {
  value = local.edits.json_to_unknown
}

resource "terraform_data" "json_list_to_object" {
  triggers_replace = local.edits.json_list_to_object
}

output "json_list_to_object" {
  value = local.edits.json_list_to_object
}

resource "terraform_data" "json_in_json" {
  triggers_replace = local.edits.json_in_json
}

output "json_in_json" {
  value = local.edits.json_in_json
}

resource "terraform_data" "json_invalid" {
  triggers_replace = local.edits.json_invalid
}

output "json_invalid" {
  value = local.edits.json_invalid
}

resource "terraform_data" "json_trailing" {
  triggers_replace = local.edits.json_trailing
}

output "json_trailing" {
  value = local.edits.json_trailing
}

resource "terraform_data" "json_indented" {
  triggers_replace = local.edits.json_indented
}

output "json_indented" {
  value = local.edits.json_indented
}

resource "terraform_data" "json_numbers" {
  triggers_replace = local.edits.json_numbers
}

output "json_numbers" {
  value = local.edits.json_numbers
}

resource "terraform_data" "json_number_form" {
  triggers_replace = local.edits.json_number_form
}

output "json_number_form" {
  value = local.edits.json_number_form
}

resource "terraform_data" "json_to_lines" {
  triggers_replace = local.edits.json_to_lines
}

output "json_to_lines" {
  value = local.edits.json_to_lines
}

resource "terraform_data" "json_statements" {
  triggers_replace = local.edits.json_statements
}

output "json_statements" {
  value = local.edits.json_statements
}

resource "terraform_data" "numbers" {
  triggers_replace = local.edits.numbers
}

output "numbers" {
  value = local.edits.numbers
}

resource "terraform_data" "bool_to_text" {
  triggers_replace = local.edits.bool_to_text
}

output "bool_to_text" {
  value = local.edits.bool_to_text
}
