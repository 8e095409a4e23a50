# Sensitive values in a diff.

locals {
  edits = {
    edited            = sensitive("b")
    added             = sensitive("a")
    marked            = sensitive("b")
    unmarked          = "b"
    to_unknown        = terraform_data.token.id
    marked_unknown    = sensitive(terraform_data.token.id)
    unknown_added     = sensitive(terraform_data.token.id)
    null_marked       = sensitive(null)
    null_added        = sensitive(null)
    empty_added       = sensitive("")
    to_null           = null
    element_marked    = ["a", sensitive("b"), "c", "d"]
    element_inserted  = ["x", "a", sensitive("b")]
    element_moved     = ["b"]
    whole_marked      = sensitive({ a = 1 })
    mark_moves_in     = { a = sensitive(1), b = 2 }
    inside_to_unknown = terraform_data.token.id
    inside_to_text    = "t"
    kept              = { id = sensitive("x"), a = sensitive("y"), b = 2 }
  }
}

resource "terraform_data" "token" {
  triggers_replace = 2
}

resource "terraform_data" "whole" {
  triggers_replace = local.edits
}

resource "terraform_data" "edited" {
  triggers_replace = local.edits.edited
}

resource "terraform_data" "added" {
  triggers_replace = local.edits.added
}

resource "terraform_data" "marked" {
  triggers_replace = local.edits.marked
}

resource "terraform_data" "unmarked" {
  triggers_replace = local.edits.unmarked
}

resource "terraform_data" "to_unknown" {
  triggers_replace = local.edits.to_unknown
}

resource "terraform_data" "marked_unknown" {
  triggers_replace = local.edits.marked_unknown
}

resource "terraform_data" "unknown_added" {
  triggers_replace = local.edits.unknown_added
}

resource "terraform_data" "null_marked" {
  triggers_replace = local.edits.null_marked
}

resource "terraform_data" "null_added" {
  triggers_replace = local.edits.null_added
}

resource "terraform_data" "empty_added" {
  triggers_replace = local.edits.empty_added
}

resource "terraform_data" "to_null" {
  triggers_replace = local.edits.to_null
}

resource "terraform_data" "element_marked" {
  triggers_replace = local.edits.element_marked
}

resource "terraform_data" "element_inserted" {
  triggers_replace = local.edits.element_inserted
}

resource "terraform_data" "element_moved" {
  triggers_replace = local.edits.element_moved
}

resource "terraform_data" "whole_marked" {
  triggers_replace = local.edits.whole_marked
}

resource "terraform_data" "mark_moves_in" {
  triggers_replace = local.edits.mark_moves_in
}

resource "terraform_data" "inside_to_unknown" {
  triggers_replace = local.edits.inside_to_unknown
}

resource "terraform_data" "inside_to_text" {
  triggers_replace = local.edits.inside_to_text
}

resource "terraform_data" "kept" {
  triggers_replace = local.edits.kept
}
