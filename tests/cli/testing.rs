//! `simulate test`, beyond the statuses that are recorded from Terraform.

use std::io::{BufRead, BufReader};

use crate::folder::Folder;

const MODULE: &str = r#"
variable "size" {
  default = 1
  validation {
    condition     = var.size > 0
    error_message = "The size is positive."
  }
}
variable "keys" { default = ["a", "b"] }
variable "secret" {
  default   = "hunter2"
  sensitive = true
}
resource "terraform_data" "each" {
  for_each         = toset(var.keys)
  triggers_replace = [var.size, var.secret]
}
resource "terraform_data" "never" {
  count = var.size > 9 ? (var.size > 99 ? 2 : 1) : 0
}
output "id" { value = terraform_data.each["a"].id }
output "keys" { value = tolist(var.keys) }
"#;

fn suite(name: &str, text: &str) -> Folder {
    Folder::with(&[("main.tf", MODULE), (name, text)])
}

fn planning(body: &str) -> String {
    format!("run \"it\" {{\ncommand = plan\n{body}\n}}\n")
}

fn asserting(condition: &str) -> Folder {
    suite("a.tftest.hcl", &planning(&format!("assert {{\ncondition = {condition}\nerror_message = \"No <&>.\"\n}}")))
}

/// A plan of `body`, after an apply of the defaults.
fn changing(body: &str) -> Folder {
    suite("a.simtest.hcl", &format!("run \"create\" {{}}\n{}", planning(body)))
}

#[test]
fn a_false_condition_shows_its_false_part_and_the_difference() {
    let run = asserting(r#"var.size == 1 && output.keys == ["a", "c"]"#).run("test");
    assert!(!run.stdout.contains("false: var.size"));
    run.fails(&[
        "var.size is 1",
        "This part is false: output.keys ==",
        r#"- [1] = "b" + [1] = "c""#,
        "put tolist() around the right",
    ]);
    asserting("alltrue([for key, _ in terraform_data.each : key == \"a\"])").run("test").fails(&[r#"false at: ["b"]"#]);
}

#[test]
fn an_unknown_condition_names_what_it_waits_for() {
    for condition in ["output.id == \"x\"", "upper(terraform_data.each[\"a\"].id) == \"x\""] {
        asserting(condition).run("test").fails(&["Unknown condition value", r#"terraform_data.each["a"].id"#, "apply"]);
    }
}

#[test]
fn failures_keep_secrets() {
    let replaced = changing("variables { size = 2 }\nexpect_plan { replace = [] }");
    for folder in [asserting("{ a = var.secret } == { a = \"x\" }"), asserting("upper(var.secret) == \"x\""), replaced]
    {
        let run = folder.run("test -verbose -junit-xml=out.xml").exits(1).says(&["(sensitive value)"]);
        assert!(!(run.stdout + &folder.read("out.xml")).to_lowercase().contains("hunter2"));
    }
}

#[test]
fn action_lists_are_complete() {
    let expecting = |lists: &str| {
        changing(&format!("variables {{ keys = [\"a\", \"c\"] }}\nexpect_plan {{\n{lists}\n}}")).run("test")
    };
    expecting("create = [terraform_data.each]\ndelete = [terraform_data.each[\"b\"]]\nreplace = []").exits(0);
    expecting("unchanged = [terraform_data.each[\"a\"]]\nknown = [output.id]").exits(0);
    expecting("delete = []").fails(&[r#"terraform_data.each["b"]: delete"#]);
    expecting("replace = [terraform_data.each[\"a\"]]").fails(&[r#"terraform_data.each["a"]: unchanged"#]);
    expecting("unchanged = [terraform_data.each]").fails(&[r#"terraform_data.each["c"]: create"#]);
    expecting("unchanged = [terraform_data.typo]").fails(&["terraform_data.typo is not in the plan"]);
    expecting("known = [terraform_data.each[\"c\"].id]").fails(&["Value not known while planning"]);
}

#[test]
fn known_values_are_judged_before_the_apply() {
    suite("a.simtest.hcl", "run \"it\" {\nexpect_plan { known = [output.id] }\n}").run("test").fails(&["not known"]);
}

#[test]
fn an_expected_error_must_have_its_message_and_its_source() {
    let expecting = |size: i32, block: &str| {
        changing(&format!("variables {{ size = {size} }}\nexpect_error {{\n{block}\n}}")).run("test")
    };
    expecting(0, "message = \"is positive\"\nfrom = var.size").exits(0);
    expecting(1, "message = null").exits(0);
    expecting(0, "message = null").fails(&["The size is positive."]);
    expecting(1, "message = \"is positive\"").fails(&["Missing expected error"]);
    expecting(0, "message = \"is negative\"").fails(&["Missing expected error", "The size is positive."]);
    expecting(0, "message = \"is positive\"\nfrom = var.keys").fails(&["No error from var.keys"]);
    expecting(0, "message = \"is positive\"\nfrom = var.typo").fails(&["Invalid reference"]);
}

#[test]
fn the_cases_of_a_table_are_independent() {
    let text = r#"
run "table" {
  for_each = { bad = 0, one = 1, two = 2 }
  variables { size = each.value }
  expect_plan { create = [terraform_data.each] }
}
run "after" {}
"#;
    let statuses =
        [r#""table"["bad"]... fail"#, r#""table"["one"]... pass"#, r#""table"["two"]... pass"#, r#""after"... skip"#];
    suite("a.simtest.hcl", text).run("test").fails(&statuses);
    changing("for_each = [1]").run("test").fails(&["Invalid for_each argument"]);
    changing("for_each = {}").run("test").fails(&["Invalid for_each argument"]);
}

#[test]
fn extensions_are_refused_where_terraform_would_read_them() {
    suite("a.tftest.hcl", &planning("expect_plan {}")).run("test").fails(&["Unsupported block type", ".simtest.hcl"]);
}

#[test]
fn snapshots_are_written_only_on_request() {
    let folder =
        suite("tests/a.simtest.hcl", &planning("for_each = { \"../x\" = 1 }\nexpect_plan { snapshot = true }"));
    let path = "tests/snapshots/a/it.%2E%2E%2Fx.txt";
    folder.run("test").fails(&["Missing snapshot"]);
    assert!(!folder.path(path).exists());
    folder.ok("test -update");
    folder.write(path, format!("\u{feff}{}", folder.read(path).replace('\n', "\r\n")));
    folder.ok("test");
    folder.run("test -var size=2").fails(&["Plan differs", r#"# terraform_data.each["a"]"#, r#"+ + "2","#]);
}

#[test]
fn coverage_counts_only_branches_that_decide_something() {
    let folder = changing("variables { size = 0 }\nexpect_failures = [var.size]");
    let output =
        ["main.tf 1/2 1/4 2/2", "main.tf:18: no instance", "main.tf:19: never true", "main.tf:19: never decided"];
    folder.run("test -coverage -lcov=out.info").exits(0).says(&output);
    let branches = "BRDA:5,0,0,1 BRDA:5,0,1,1 BRDA:19,3,0,0 BRDA:19,3,1,1 BRDA:19,4,0,- BRDA:19,4,1,- BRF:6 BRH:3";
    let lines = "DA:5,2 DA:14,1 DA:18,0 DA:19,1 LF:4 LH:3";
    assert_eq!(folder.read("out.info").replace('\n', " "), format!("SF:main.tf {branches} {lines} end_of_record "));
}

#[test]
fn junit_escapes_text_and_reports_errors_outside_runs() {
    let folder = asserting("var.size == 2");
    folder.write("b.tftest.hcl", "variables { unused = var.nothing }\nrun \"fine\" {}\n");
    folder.run("test -junit-xml=reports/out.xml").exits(1);
    let xml = folder.read("reports/out.xml");
    for piece in [
        r#"<testsuite name="a.tftest.hcl" tests="1" skipped="0" failures="1" errors="0">"#,
        "No &lt;&amp;&gt;.",
        r#"<testcase name="b.tftest.hcl" classname="b.tftest.hcl"><error message="Reference to unavailable variable">"#,
    ] {
        assert!(xml.contains(piece), "{xml}");
    }
}

#[test]
fn the_order_of_output_does_not_depend_on_threads() {
    let folder = Folder::with(&[("main.tf", MODULE)]);
    for file in 0..8 {
        let runs: String = (file..8).map(|run| format!("run \"r{run}\" {{}}\n")).collect();
        folder.write(&format!("tests/{file}.tftest.hcl"), runs);
    }
    assert_eq!(folder.ok("test -verbose -parallelism=4"), folder.ok("test -verbose -parallelism=1"));
}

#[test]
fn watching_goes_on_after_an_error() {
    let folder = asserting("var.size == 2");
    let mut child = folder.command("test -watch -json").spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut round = || lines.by_ref().take_while(|line| !line.contains("Watching")).collect::<String>();
    let first = round();
    folder.write("terraform.tfvars", "size =");
    let second = round();
    folder.write("terraform.tfvars", "size = 2");
    let third = round();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.contains("Failure!") && second.contains("terraform.tfvars") && third.contains("Success!"));
}

#[test]
fn realistic_mocks_keep_the_given_values() {
    let module = r#"
data "aws_availability_zones" "all" {}
data "aws_caller_identity" "me" {}
resource "aws_vpc" "this" { cidr_block = "10.0.0.0/16" }
"#;
    let test = r#"
mock_provider "aws" {
  override_during = plan
  mock_data "aws_caller_identity" { defaults = { account_id = "111122223333" } }
  mock_resource "aws_vpc" { defaults = { id = "vpc-given" } }
}
run "it" {
  command = plan
  assert {
    condition     = data.aws_caller_identity.me.account_id == "111122223333" && aws_vpc.this.id == "vpc-given"
    error_message = "Given values are lost."
  }
  assert {
    condition     = length(data.aws_availability_zones.all.names) > 2 && endswith(aws_vpc.this.arn, "vpc/vpc-given")
    error_message = "The rest is empty."
  }
}
"#;
    let folder = Folder::with(&[("main.tf", module), ("a.tftest.hcl", test)]);
    folder.ok("test -realistic");
    assert!(!folder.run("test").exits(1).says(&["The rest is empty."]).stdout.contains("are lost"));
}

#[test]
fn a_mock_with_no_pack_has_its_given_values_and_admits_to_the_rest() {
    let run = |name: &str, condition: &str| {
        format!("run \"{name}\" {{\nassert {{\ncondition = {condition}\nerror_message = \"No.\"\n}}\n}}\n")
    };
    let test = [
        "mock_provider \"acme\" {\nmock_resource \"acme_box\" { defaults = { url = \"u\", name = \"no\" } }\n}\n"
            .into(),
        run("given", "acme_box.a.url == \"u\" && acme_box.a.name == \"n\" && length(acme_box.a.id) == 8"),
        run("other", "acme_box.a.size == 0"),
    ];
    let folder =
        Folder::with(&[("main.tf", "resource \"acme_box\" \"a\" { name = \"n\" }"), ("a.tftest.hcl", &test.concat())]);
    folder.run("test").fails(&["\"given\"... pass", "Not supported by simulate"]);
}

#[test]
fn a_runs_module_finds_the_remote_modules_that_terraform_installed() {
    let manifest =
        r#"{"Modules":[{"Key":"test.tests.a.it.far","Source":"acme/far/aws","Dir":".terraform/modules/far"}]}"#;
    Folder::with(&[
        ("tests/a.tftest.hcl", &planning("module { source = \"./example\" }")),
        ("example/main.tf", "module \"far\" { source = \"acme/far/aws\" }"),
        (".terraform/modules/modules.json", manifest),
        (".terraform/modules/far/main.tf", ""),
    ])
    .run("test")
    .exits(0)
    .says(&["1 passed"]);
}
