# Lists and objects in a diff.

locals {
  edits = {
    list_middle              = ["a", "b", "c", "x", "e", "f", "g"]
    list_inserted            = ["a", "x", "b", "c", "d", "e", "f", "y", "g"]
    list_rotated             = ["b", "c", "a"]
    list_swapped             = ["b", "a", "c"]
    list_repeats             = ["a", "b", "a", "a", "b"]
    list_disjoint            = ["c", "d", "e"]
    list_same_length_repeats = ["b", "c", "a"]
    list_same_length_lost    = ["a", "a", "b"]
    list_gap_of_one          = [0, 2, 3, 4, 0, 6]
    list_emptied             = []
    list_filled              = ["a"]
    list_to_null             = null
    list_to_object           = { a = 1 }
    list_to_text             = "a"
    list_nulls               = [null, "b", "", null]
    list_nulls_same_length   = [null, "b", "c", ""]
    list_unknown             = ["a", terraform_data.token.id, "b"]
    list_unknown_for_null    = ["a", terraform_data.token.id, "b"]
    list_of_objects          = [{ a = 1 }, { a = 4, b = 1 }, { a = 5 }, { a = 3 }]
    list_of_objects_shrunk   = [{ a = 4 }, { a = 3 }]
    list_of_objects_mixed    = ["y", { a = 3 }]
    list_of_lists            = [[1], [3], []]
    list_of_lines            = ["a\nc", "c"]
    list_types               = ["1", ["a"], { a = 1 }, 2]
    object_names             = { id = "i", name = "n", tags = { a = 1, b = 2 }, other = 1, x = 2 }
    object_tags              = { tags = { a = 1, b = 3 } }
    object_keys              = { "a b" = 2, "1x" = 2, "é" = 2, "a-b" = 2, "" = 2 }
    object_nulls             = { a = 1, b = null, c = null, g = null, e = null, f = null }
    object_empties           = { a = "x", b = "", c = null, d = "", f = "" }
    object_emptied           = {}
    object_unknowns          = { a = terraform_data.token.id, b = terraform_data.token.id, c = terraform_data.token.id, d = [terraform_data.token.id], e = terraform_data.token.id }
    object_to_unknown        = terraform_data.token.id
  }
}

resource "terraform_data" "token" {
  triggers_replace = 2
}

resource "terraform_data" "whole" {
  triggers_replace = local.edits
}

resource "terraform_data" "list_middle" {
  triggers_replace = local.edits.list_middle
}

output "list_middle" {
  value = local.edits.list_middle
}

resource "terraform_data" "list_inserted" {
  triggers_replace = local.edits.list_inserted
}

output "list_inserted" {
  value = local.edits.list_inserted
}

resource "terraform_data" "list_rotated" {
  triggers_replace = local.edits.list_rotated
}

output "list_rotated" {
  value = local.edits.list_rotated
}

resource "terraform_data" "list_swapped" {
  triggers_replace = local.edits.list_swapped
}

output "list_swapped" {
  value = local.edits.list_swapped
}

resource "terraform_data" "list_repeats" {
  triggers_replace = local.edits.list_repeats
}

output "list_repeats" {
  value = local.edits.list_repeats
}

resource "terraform_data" "list_disjoint" {
  triggers_replace = local.edits.list_disjoint
}

output "list_disjoint" {
  value = local.edits.list_disjoint
}

resource "terraform_data" "list_same_length_repeats" {
  triggers_replace = local.edits.list_same_length_repeats
}

output "list_same_length_repeats" {
  value = local.edits.list_same_length_repeats
}

resource "terraform_data" "list_same_length_lost" {
  triggers_replace = local.edits.list_same_length_lost
}

output "list_same_length_lost" {
  value = local.edits.list_same_length_lost
}

resource "terraform_data" "list_gap_of_one" {
  triggers_replace = local.edits.list_gap_of_one
}

output "list_gap_of_one" {
  value = local.edits.list_gap_of_one
}

resource "terraform_data" "list_emptied" {
  triggers_replace = local.edits.list_emptied
}

output "list_emptied" {
  value = local.edits.list_emptied
}

resource "terraform_data" "list_filled" {
  triggers_replace = local.edits.list_filled
}

output "list_filled" {
  value = local.edits.list_filled
}

resource "terraform_data" "list_to_null" {
  triggers_replace = local.edits.list_to_null
}

output "list_to_null" {
  value = local.edits.list_to_null
}

resource "terraform_data" "list_to_object" {
  triggers_replace = local.edits.list_to_object
}

output "list_to_object" {
  value = local.edits.list_to_object
}

resource "terraform_data" "list_to_text" {
  triggers_replace = local.edits.list_to_text
}

output "list_to_text" {
  value = local.edits.list_to_text
}

resource "terraform_data" "list_nulls" {
  triggers_replace = local.edits.list_nulls
}

output "list_nulls" {
  value = local.edits.list_nulls
}

resource "terraform_data" "list_nulls_same_length" {
  triggers_replace = local.edits.list_nulls_same_length
}

output "list_nulls_same_length" {
  value = local.edits.list_nulls_same_length
}

resource "terraform_data" "list_unknown" {
  triggers_replace = local.edits.list_unknown
}

output "list_unknown" {
  value = local.edits.list_unknown
}

resource "terraform_data" "list_unknown_for_null" {
  triggers_replace = local.edits.list_unknown_for_null
}

output "list_unknown_for_null" {
  value = local.edits.list_unknown_for_null
}

resource "terraform_data" "list_of_objects" {
  triggers_replace = local.edits.list_of_objects
}

output "list_of_objects" {
  value = local.edits.list_of_objects
}

resource "terraform_data" "list_of_objects_shrunk" {
  triggers_replace = local.edits.list_of_objects_shrunk
}

output "list_of_objects_shrunk" {
  value = local.edits.list_of_objects_shrunk
}

resource "terraform_data" "list_of_objects_mixed" {
  triggers_replace = local.edits.list_of_objects_mixed
}

output "list_of_objects_mixed" {
  value = local.edits.list_of_objects_mixed
}

resource "terraform_data" "list_of_lists" {
  triggers_replace = local.edits.list_of_lists
}

output "list_of_lists" {
  value = local.edits.list_of_lists
}

resource "terraform_data" "list_of_lines" {
  triggers_replace = local.edits.list_of_lines
}

output "list_of_lines" {
  value = local.edits.list_of_lines
}

resource "terraform_data" "list_types" {
  triggers_replace = local.edits.list_types
}

output "list_types" {
  value = local.edits.list_types
}

resource "terraform_data" "object_names" {
  triggers_replace = local.edits.object_names
}

output "object_names" {
  value = local.edits.object_names
}

resource "terraform_data" "object_tags" {
  triggers_replace = local.edits.object_tags
}

output "object_tags" {
  value = local.edits.object_tags
}

resource "terraform_data" "object_keys" {
  triggers_replace = local.edits.object_keys
}

output "object_keys" {
  value = local.edits.object_keys
}

resource "terraform_data" "object_nulls" {
  triggers_replace = local.edits.object_nulls
}

output "object_nulls" {
  value = local.edits.object_nulls
}

resource "terraform_data" "object_empties" {
  triggers_replace = local.edits.object_empties
}

output "object_empties" {
  value = local.edits.object_empties
}

resource "terraform_data" "object_emptied" {
  triggers_replace = local.edits.object_emptied
}

output "object_emptied" {
  value = local.edits.object_emptied
}

resource "terraform_data" "object_unknowns" {
  triggers_replace = local.edits.object_unknowns
}

output "object_unknowns" {
  value = local.edits.object_unknowns
}

resource "terraform_data" "object_to_unknown" {
  triggers_replace = local.edits.object_to_unknown
}

output "object_to_unknown" {
  value = local.edits.object_to_unknown
}
