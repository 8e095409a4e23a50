//! The console, piped and at a terminal.

use crate::folder::{Folder, Run};
#[cfg(unix)]
use crate::pty::{Screen, shows};

const MODULE: &str = r#"
    variable "secret" {
      default   = { hidden_key = "hunter2" }
      sensitive = true
    }
    locals {
      settings = { replicas = 3, region = "north" }
    }
    resource "terraform_data" "zone" {
      for_each = toset(["a"])
      input    = "in-${each.key}"
    }
"#;

const BROKEN: &str = r#"
    variable "small" {
      default = 1
      validation {
        condition     = var.small > 5
        error_message = "Too small."
      }
    }
    variable "unset" {}
    locals {
      good    = 2
      bad     = [][0]
      blocked = local.bad
    }
    resource "terraform_data" "good" { input = local.good }
    resource "terraform_data" "blocked" { input = local.bad }
"#;

#[test]
fn errors_in_the_plan_stop_only_what_depends_on_them() {
    let folder = Folder::with(&[("main.tf", BROKEN)]);
    let run = |input| Run::of(&mut folder.command("console -plan"), input);
    let good = run("local.good\nvar.small\nterraform_data.good.input\nlocal.bad\nvar.unset\n").exits(0);
    let good = good.says(&["Too small.", "Error: Invalid index", "Warning: Due to the problems above"]);
    assert_eq!(good.stdout, "2\n1\n2\n(known after apply)\n(known after apply)\n");
    run("local.blocked\n").fails(&["Error: Reference to uninitialized local value"]);
    run("terraform_data.blocked.input\n").fails(&["Error: Reference to uninitialized resource"]);
    assert_eq!(Run::of(&mut folder.command("console"), "local.good\n").exits(0).stdout, "2\n");
}

#[test]
fn piped_input_is_terraforms_language_and_no_more() {
    let folder = Folder::with(&[]);
    Run::of(&mut folder.command("console"), "a = 1\n").fails(&["Extra characters after expression"]);
    Run::of(&mut folder.command("console"), "unknown(1)\n").fails(&["Call to unknown function"]);
}

#[cfg(unix)]
#[test]
fn bindings_unknowns_and_long_entries() {
    let folder = Folder::with(&[("main.tf", MODULE)]);
    let (mut screen, _) = Screen::open(folder.command("console -plan"));
    assert_eq!(screen.enter("local.settings.replicas * 2"), "6\n> ");
    assert_eq!(screen.enter("ids = [unknown(string),"), ". ");
    assert_eq!(screen.enter("\"b)\"]"), "ids = [(known after apply), \"b)\"]  tuple([string, string])\n> ");
    assert_eq!(screen.enter("length(ids) == 2"), "true\n> ");
    assert_eq!(screen.enter("type(unknown(map(list(number))))"), "map(list(number))\n> ");
    assert_eq!(screen.enter("trimspace(<<-EOT\n  it's (open\n  EOT\n)"), "\"it's (open\"\n> ");
    screen.enter("var.cidr = \"10.0.0.0/8\"");
    assert_eq!(screen.enter("cidrhost(var.cidr, 1)"), "\"10.0.0.1\"\n> ");
    shows(&screen.enter(":explain"), &["var.cidr → \"10.0.0.0/8\" string"]);
    shows(&screen.enter(":bindings"), &["ids = [", "var.cidr = "]);
    shows(&screen.enter("local.settings = 1"), &["The module already has local.settings."]);
    shows(&screen.enter("var = 1"), &["var has a meaning of its own."]);
    shows(&screen.enter("idz"), &["Invalid reference", "Did you mean \"ids\"?"]);
    shows(&screen.enter(":doc flatten"), &["flatten(list any)"]);
    shows(&screen.enter(":explian"), &["Did you mean \":explain\"?"]);
    screen.enter("[1,");
    screen.press("\x03");
    assert_eq!(screen.enter("1"), "1\n> ");
    assert_eq!(screen.close(), Some(0));
}

#[cfg(unix)]
#[test]
fn tab_completes_functions_and_the_modules_names() {
    let folder = Folder::with(&[("main.tf", MODULE)]);
    let (mut screen, _) = Screen::open(folder.command("console -plan"));
    assert_eq!(screen.enter("uppe\tloca\tse\t.reg\t)"), "\"NORTH\"\n> ");
    assert_eq!(screen.enter("terraform_d\tz\t[\"a\"].inp\t"), "\"in-a\"\n> ");
    screen.enter("zebra = 4");
    assert_eq!(screen.enter("1+zeb\t"), "5\n> ");
    screen.enter("var.secret.hid\t\t");
    assert!(!screen.raw.contains("hidden_key"));
}

#[cfg(unix)]
#[test]
fn strings_cannot_steer_the_terminal() {
    let folder = Folder::with(&[]);
    let (mut screen, _) = Screen::open(folder.command("console"));
    shows(&screen.enter(r#""one\n\u001b]0;title\u0007""#), &[r"\x1b]0;title\x07"]);
    assert!(!screen.raw.contains("\x1b]"));
}

#[cfg(unix)]
#[test]
fn history_is_written_only_where_it_is_asked_for() {
    const UP: &str = "\x1b[A";
    let folder = Folder::with(&[]);
    let (mut screen, _) = Screen::open(folder.command("console"));
    screen.enter("6 * 7");
    assert_eq!(screen.enter(UP), "42\n> ");
    assert_eq!(screen.close(), Some(0));
    assert_eq!(std::fs::read_dir(folder.path(".")).unwrap().count(), 0);

    Screen::open(folder.command("console -history=typed")).0.enter("5 * 5");
    assert_eq!(Screen::open(folder.command("console -history=typed")).0.enter(UP), "25\n> ");

    folder.write("notes.txt", "mine\n");
    shows(&Screen::open(folder.command("console -history=notes.txt")).1, &["this is not a history file"]);
    assert_eq!(folder.read("notes.txt"), "mine\n");
}

#[test]
fn a_failed_validation_is_shown_without_a_plan() {
    let main =
        "variable \"a\" {\n  validation {\n    condition = var.a != \"\"\n    error_message = \"Empty.\"\n  }\n}\n";
    let folder = Folder::with(&[("main.tf", main)]);
    let failed = Run::of(&mut folder.command("console -var a="), "length(var.a)\n");
    assert!(failed.stderr.contains("Empty.") && failed.stdout == "0\n", "{failed:?}");
    assert_eq!(Run::of(&mut folder.command("console"), "1\n").stderr, "");
}
