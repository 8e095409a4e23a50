//! Whatever is printed for people holds no secret, and nothing that could steer a terminal.

#![cfg(unix)]

use crate::folder::{Folder, Run};
use crate::pty::Screen;

/// It clears the screen, in two ways, and turns the text round.
const STEERING: &str = r"\u001b[2J\u009b2J\u202e\u0007";

const MODULE: &str = r#"
variable "secret" {
  type      = string
  sensitive = true
}

variable "text" {
  type        = string
  default     = "STEERING"
  description = "STEERING"
}

locals {
  both    = { (var.secret) = var.text }
  derived = "${var.text}-${upper(var.secret)}-${terraform_data.a[var.text].id}"
  pieces  = [for piece in split("-", var.secret) : "${piece}${var.text}"]
}

resource "terraform_data" "a" {
  for_each         = toset([var.text])
  triggers_replace = { (var.text) = [var.secret, "a\n${var.text}", jsonencode(local.both)], pieces = local.pieces }
}

resource "aws_vpc" "a" {
  cidr_block = "10.0.0.0/16"
  tags       = { (var.text) = var.text }
}

resource "aws_subnet" "a" {
  for_each   = toset([var.text])
  vpc_id     = aws_vpc.a.id
  cidr_block = "10.0.1.0/24"
}

data "aws_ssm_parameter" "a" {
  for_each = toset([var.text])
  name     = var.secret
}

check "a" {
  assert {
    condition     = var.secret == var.text
    error_message = "Not ${var.text}."
  }
}

output "text" { value = { (var.text) = var.text } }

output "derived" {
  value     = local.derived
  sensitive = true
}
"#;

const TESTS: &str = r#"
run "fails" {
  assert {
    condition     = { (var.text) = var.secret } == local.both && local.pieces == [] && output.derived == var.text
    error_message = "Not ${var.text}."
  }
  assert {
    condition     = var.secret == var.text
    error_message = "Not ${var.secret}."
  }
}
"#;

const PLANS: [&str; 7] = [
    "plan",
    "plan -format=markdown",
    "plan -format=sarif",
    "plan -recursive",
    "plan -assume-apply",
    "graph",
    "graph -format=mermaid",
];

fn folder(more: &str) -> Folder {
    let module = MODULE.replace("STEERING", STEERING) + more;
    Folder::with(&[("main.tf", &module), ("a.tftest.hcl", TESTS), ("terraform.tfvars", "secret = \"planted-1\"")])
}

/// What is amiss in a command's output. Between them, the commands must show the escaped text, or they prove nothing.
fn faults(folder: &Folder, lines: &[&str]) -> Vec<String> {
    let input = "local.both\nlocal.pieces\nvar.text\nlocal.both[var.text]\n";
    let printed = |line: &&str| {
        let run = Run::of(&mut folder.command(line), input);
        assert!(matches!(run.code, Some(0 | 1)) && !run.stderr.contains("Usage:"), "{line}: {run:?}");
        run.stdout + &run.stderr
    };
    let outputs: Vec<String> = lines.iter().map(printed).collect();
    assert!(outputs.iter().any(|output| output.contains("[2J")), "{outputs:?}");
    let is_amiss =
        |text: &&str| text.to_lowercase().contains("planted") || text.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']);
    let fault = |(line, output): (&&str, &String)| Some(format!("{line}: {:?}", output.lines().find(is_amiss)?));
    lines.iter().zip(&outputs).filter_map(fault).collect()
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn of_a_sound_module() {
    let folder = folder("");
    let others = [
        "plan -from-var secret=planted-0",
        "plan -from-var text=old -format=markdown",
        "why local.derived",
        "why -from-var secret=planted-0 terraform_data.a",
        "explain local.derived",
        "explain local.pieces",
        "explain local.both",
        "explain main.tf:21",
        "explain 'keys(local.both)[0]'",
        "console -plan",
        "test -verbose -coverage -junit-xml=/dev/stdout",
        "apply -auto-approve",
        "show",
        "output",
        "output text",
        "state list",
        "state rm -dry-run terraform_data.a",
        "destroy -auto-approve",
    ];
    assert_none(&faults(&folder, &[&PLANS[..], &others].concat()));
}

#[test]
fn at_a_prompt() {
    let folder = folder("");
    let (mut screen, _) = Screen::open(folder.command("console -plan"));
    for entry in ["local.both", "copy = local.pieces", "copy[0]", "tonumber(var.secret)", "upper(local.derived)"] {
        screen.enter(entry);
        screen.enter(":explain");
    }
    screen.enter(":bindings\nlocal.both.pla\t\t");
    assert!(screen.raw.contains("(sensitive value)") && screen.raw.contains("Invalid function argument"));
    assert!(!screen.raw.to_lowercase().contains("planted"), "{}", screen.raw);
}

#[test]
fn of_mistakes() {
    let resource = |kind: &str, body: &str| format!("resource \"{kind}\" \"wrong\" {{\n{body}\n}}\n");
    let mistakes = [
        resource("terraform_data", "input = [tonumber(var.secret), tonumber(var.text), cidrhost(var.text, 1)]"),
        resource("terraform_data", "input = [for key, _ in local.both : [file(key), regex(var.text, key)]]"),
        resource(
            "terraform_data",
            "input = [provider::aws::arn_parse(var.secret), provider::aws::arn_parse(var.text)]",
        ),
        resource("terraform_data", "input = [templatestring(var.secret, local.both), true ? local.both : [var.text]]"),
        resource("terraform_data", "for_each = { (aws_vpc.a.id) = var.secret, (var.text) = local.derived }"),
        resource("terraform_data", "for_each = toset([local.derived, var.text])"),
        resource("aws_vpc", "cidr_block = var.secret\ninstance_tenancy = var.text"),
        resource("aws_iam_role", "name = \"${var.secret} ${var.text}\"\nassume_role_policy = var.secret"),
        resource("aws_subnet", "for_each = toset([var.text])\nvpc_id = var.secret\ncidr_block = \"10.9.0.0/24\""),
        resource("aws_vpc", "dynamic \"a\" { # \x1b[2J\nfor_each = local.both\ncontent {}\n}"),
        format!("module \"a\" {{ source = \"./{STEERING}\" }}"),
    ];
    let providers = "terraform {\nrequired_providers {\naws = { source = \"hashicorp/aws\" }\n}\n}\n";
    let lines =
        [&PLANS[..4], &["test -junit-xml=/dev/stdout", "explain main.tf:60", "why terraform_data.wrong"]].concat();
    let found = mistakes.iter().flat_map(|mistake| faults(&folder(&format!("{providers}{mistake}")), &lines));
    assert_none(&found.collect::<Vec<_>>());
}

#[test]
fn of_files_with_odd_names() {
    let folder = Folder::with(&[
        ("\x1b[2J/\x1b[2J.tf", "resource \"terraform_data\" \"a\" { input = terraform_data.b.id }\n"),
        ("\x1b[2J/b.tf", "resource \"terraform_data\" \"b\" {}\n"),
        ("\x1b[2J/\x1b[2J.tftest.hcl", "run \"a\" {}\n"),
    ]);
    let inside = ["test -coverage", "why terraform_data.a.input", "plan -out=\x1b[2J.plan", "plan -state=\x1b[2J"];
    let inside = inside.map(|line| format!("-chdir=\x1b[2J {line}"));
    let lines = inside.iter().map(String::as_str).chain(["plan -recursive", "validate -recursive"]);
    assert_none(&faults(&folder, &lines.collect::<Vec<_>>()));
}
