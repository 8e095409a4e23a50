# Sensitive values in a diff.

locals {
  edits = {
    edited            = sensitive("a")
    removed           = sensitive("a")
    marked            = "a"
    unmarked          = sensitive("a")
    to_unknown        = sensitive("a")
    marked_unknown    = "a"
    null_marked       = null
    to_null           = sensitive("a")
    element_marked    = ["a", "b", "c", "d"]
    element_inserted  = ["a", sensitive("b")]
    element_moved     = ["a", sensitive("b")]
    whole_marked      = { a = 1 }
    mark_moves_in     = sensitive({ a = 1, b = 2 })
    inside_to_unknown = { a = sensitive("x"), b = 1 }
    inside_to_text    = { a = sensitive("x") }
    kept              = { id = sensitive("x"), a = sensitive("y"), b = 1 }
  }
}

resource "terraform_data" "token" {
  triggers_replace = 1
}

resource "terraform_data" "whole" {
  triggers_replace = local.edits
}

resource "terraform_data" "edited" {
  triggers_replace = local.edits.edited
}

resource "terraform_data" "removed" {
  triggers_replace = local.edits.removed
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

resource "terraform_data" "null_marked" {
  triggers_replace = local.edits.null_marked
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
