//! `simulate explore`, and runs with an `explore` block.

use serde_json::{Value as Json, json};

use crate::folder::Folder;

const SWITCHES: &str = r#"variable "logs" { default = false }
variable "encrypt" { default = true }
resource "aws_kms_key" "logs" { count = var.encrypt ? 1 : 0 }
resource "aws_cloudwatch_log_group" "app" {
  count      = var.logs ? 1 : 0
  kms_key_id = aws_kms_key.logs[0].arn
}
"#;

fn module(text: &str) -> Folder {
    Folder::committed(&[("main.tf", text)])
}

fn explored(folder: &Folder, flags: &str) -> Json {
    serde_json::from_str(&folder.run(&format!("explore -json -plans=400 {flags}")).stdout).unwrap()
}

/// Each finding's line and inputs.
fn findings(text: &str) -> Json {
    let found = explored(&module(text), "");
    found["findings"].as_array().unwrap().iter().map(|it| json!([it["line"], it["inputs"]])).collect()
}

#[test]
fn a_finding_has_the_smallest_inputs_and_a_validation_that_mends_it() {
    let folder = module(SWITCHES);
    let found = explored(&folder, "");
    let [finding] = &found["findings"].as_array().unwrap()[..] else { panic!("{found}") };
    assert_eq!((&finding["line"], &finding["inputs"]), (&json!(6), &json!({ "encrypt": false, "logs": true })));
    assert_eq!(finding["validations"], json!([{ "variable": "encrypt", "condition": "var.encrypt || !var.logs" }]));
    assert_eq!(explored(&folder, ""), found);
    folder.run("plan -var encrypt=false -var logs=true").fails(&["Invalid index"]);
    folder.run("explore -plans=400 -format=sarif").fails(&["\"startLine\": 6", "logs = true"]);
    folder.run("explore -plans=400 -var logs=false").exits(0);

    folder.run("explore -plans=400 -generate-tests-out=found.simtest.hcl").exits(1);
    folder.run("test").fails(&["Invalid index"]);
    let validation = "validation {\ncondition = var.encrypt || !var.logs\nerror_message = \"No.\"\n}";
    folder.edit("main.tf", "{ default = true }", &format!("{{\ndefault = true\n{validation}\n}}"));
    folder.ok("test");
    folder.ok("explore -plans=400");
}

#[test]
fn a_comment_allows_a_finding() {
    for comment in ["# simulate:ignore", "# simulate:ignore explore"] {
        assert_eq!(findings(&SWITCHES.replace("[0].arn", &format!("[0].arn {comment}"))), json!([]));
    }
    assert_ne!(findings(&SWITCHES.replace("[0].arn", "[0].arn # simulate:ignore other")), json!([]));
}

#[test]
fn values_come_from_types_validations_and_constants() {
    let variable = |ty: &str, condition: &str| {
        format!(
            "variable \"v\" {{\ntype = {ty}\nvalidation {{\ncondition = {condition}\nerror_message = \"No.\"\n}}\n}}\n"
        )
    };
    let cases = [
        (
            "number",
            "contains(range(1, 7), var.v)",
            "[for i in range(var.v) : cidrsubnet(\"10.0.0.0/16\", 2, i)]",
            json!(5),
        ),
        ("string", "contains([\"s\", \"xl\"], var.v)", "{ s = 1 }[var.v]", json!("xl")),
        ("list(string)", "var.v != null", "var.v[0]", json!([])),
        (
            "map(object({ a = optional(string) }))",
            "var.v != null",
            "[for it in var.v : upper(it.a)]",
            json!({ "a": {} }),
        ),
        ("list(object({ on = bool }))", "var.v != null", "{ for it in var.v : \"k\" => it }", Json::Null),
    ];
    for (ty, condition, value, smallest) in cases {
        let found = findings(&format!("{}output \"o\" {{ value = {value} }}\n", variable(ty, condition)));
        assert_eq!(found[0][0], 8, "{value}");
        assert!(smallest.is_null() || found[0][1]["v"] == smallest, "{found}");
    }
}

#[test]
fn a_made_up_text_of_the_wrong_form_is_no_finding() {
    let text = r#"variable "blob" { type = string }
variable "word" { type = string }
variable "shape" { default = {} }
variable "days" { default = 7 }
output "a" { value = jsondecode(var.blob) }
output "b" { value = split(":", var.word)[4] }
output "c" { value = [for it in var.shape : it.name] }
resource "aws_cloudwatch_log_group" "app" { retention_in_days = var.days }
"#;
    assert_eq!(findings(text), json!([]));
    module(text).run("explore -plans=400").exits(0).says(&["could not judge everything", "No inputs planned cleanly"]);
}

#[test]
fn a_validation_that_lets_through_what_the_provider_refuses() {
    let text = r#"variable "days" {
  default = 7
  validation {
    condition     = var.days == 7 || var.days == 8
    error_message = "No."
  }
}
resource "aws_cloudwatch_log_group" "app" { retention_in_days = var.days }
"#;
    assert_eq!(findings(text), json!([[8, { "days": 8 }]]));
}

#[test]
fn an_input_with_a_strict_validation_is_changed_a_little() {
    let folder = module(
        r#"variable "network" {
  default = "10.20.0.0/16"
  validation {
    condition     = try(split("/", var.network)[1] + 0 == 16, false)
    error_message = "No."
  }
}
resource "aws_vpc" "main" { cidr_block = var.network }
"#,
    );
    folder.run("explore -plans=400").exits(0).says(&["network: replaces aws_vpc.main"]);
}

#[test]
fn the_tables_tell_what_must_be_known_and_what_replaces() {
    let folder = module(
        r#"variable "names" { default = ["a", "b"] }
variable "ids" { type = list(string) }
variable "note" { default = "x" }
locals { ids = toset(var.ids) }
resource "terraform_data" "mount" { for_each = local.ids }
resource "aws_s3_bucket" "data" {
  count  = length(var.names)
  bucket = "example-${var.names[count.index]}"
  tags   = { note = var.note }
}
"#,
    );
    let found = explored(&folder, "");
    let inputs = |table: &str| Json::from_iter(found[table].as_array().unwrap().iter().map(|it| it["input"].clone()));
    assert_eq!(inputs("must_be_known"), json!(["names", "ids[*]"]));
    assert_eq!(inputs("replacing"), json!(["names", "names[*]"]));
    folder.run("explore -plans=400").exits(0).says(&[
        "ids[*]: reaches local.ids (main.tf:4), then main.tf:5",
        "the order of names: loses the data of aws_s3_bucket.data",
    ]);
    folder.run("explore -plans=400 -format=markdown").exits(0).says(&["| ids&#91;&#42;&#93; |"]);
}

#[test]
fn an_upgrade_is_major_minor_or_a_patch() {
    let before = r#"variable "on" { default = false }
variable "size" { default = 1 }
resource "terraform_data" "a" {
  count            = var.on ? 1 : 0
  triggers_replace = "one"
}
output "names" { value = ["x"] }
"#;
    let too_large = "{\ndefault = 1\nvalidation {\ncondition = var.size < 4\nerror_message = \"No.\"\n}\n}";
    let cases = [
        ("\"one\"", "\"one\" # The same.", "patch", ""),
        ("output", "variable \"more\" { default = 1 }\noutput", "minor", ""),
        ("\"one\"", "\"two\"", "major", "terraform_data.a is replaced"),
        ("\"a\" {", "\"b\" {", "major", "moved {"),
        ("[\"x\"]", "\"x\"", "major", "It was a list, and is a single value."),
        ("\"names\"", "\"name\"", "major", "The output names is gone"),
        ("\"size\" { default = 1 }", "\"other\" {}", "major", "The variable other is now required"),
        ("{ default = 1 }", too_large, "major", "size = 4"),
    ];
    for (old, new, release, said) in cases {
        let folder = module(before);
        folder.edit("main.tf", old, new);
        folder
            .run("explore -plans=400 -from=HEAD")
            .exits(i32::from(release == "major"))
            .says(&[&format!("a {release} release"), said]);
    }
}

#[test]
fn an_explored_run_must_hold_for_every_input() {
    let test = |explore: &str, limit: usize| {
        let assertion =
            format!("assert {{\ncondition = length(terraform_data.a) < {limit}\nerror_message = \"Too many.\"\n}}");
        format!("run \"few\" {{\ncommand = plan\nexplore {{\n{explore}\n}}\n{assertion}\n}}\n")
    };
    let folder = module(
        "variable \"n\" {\ndefault = 1\nvalidation {\ncondition = var.n <= 4\nerror_message = \"No.\"\n}\n}\n\
         resource \"terraform_data\" \"a\" { count = var.n }\n",
    );
    folder.write("a.simtest.hcl", test("", 5));
    folder.ok("test");
    folder.write("a.simtest.hcl", test("", 3));
    folder.run("test").fails(&["Too many.", "n = 3"]);
    folder.write("a.simtest.hcl", test("inputs = [var.m]", 5));
    folder.run("test").fails(&["Invalid reference"]);
}

#[test]
fn a_secret_default_or_example_is_never_shown() {
    let folder = module(
        "variable \"on\" { default = false }\nvariable \"key\" {\ntype = string\ndefault = \"hunter2\"\nsensitive = true\n}\n\
         locals { a = var.on && var.key != \"\" ? [][0] : 1 }\n",
    );
    folder.write("examples/a/main.tf", "module \"m\" {\nsource = \"../..\"\non = true\nkey = \"hunter3\"\n}\n");
    folder.run("explore -plans=400").exits(1).says(&["on = true"]).never_says(&["hunter"]);
}

#[test]
fn a_module_that_accepts_nothing_is_not_called_sound() {
    let folder =
        module("variable \"v\" {\nvalidation {\ncondition = md5(var.v) == \"\"\nerror_message = \"No.\"\n}\n}\n");
    folder.run("explore -plans=400").fails(&["No inputs were accepted", "main.tf:3"]);
}

#[test]
fn places_that_lack_one_input_are_told_together() {
    let text = "variable \"name\" {\ntype = string\ndefault = null\n}\n\
                output \"a\" { value = upper(var.name) }\noutput \"b\" { value = \"x-${var.name}\" }\n";
    module(text).run("explore -plans=400").fails(&["once name is set", "The same cause shows at main.tf:6."]);
}

#[test]
fn an_untyped_object_gets_the_shape_of_a_published_example_and_the_flags_that_the_code_looks_for() {
    let text = r#"variable "name" { default = "a" }
variable "size" { default = 1 }
variable "queues" { default = {} }
resource "terraform_data" "queue" {
  for_each = { for key, queue in var.queues : key => queue if try(queue.create, true) && try(queue.delay, 0) >= 0 }
}
output "ids" { value = [for key, _ in var.queues : terraform_data.queue[key].id] }
"#;
    let example =
        "module \"a\" {\nsource = \"acme/queue/aws\"\nname = \"b\"\nsize = 2\nqueues = { one = { delay = 1 } }\n}\n";
    let found = explored(&Folder::committed(&[("main.tf", text), ("examples/all/main.tf", example)]), "");
    assert_eq!(found["findings"][0]["inputs"], json!({ "queues": { "one": { "create": false } } }), "{found}");
}

#[test]
fn the_provider_refuses_what_the_module_itself_has_added() {
    let conflict = "variable \"key\" {\ntype = string\ndefault = null\n}\n\
                    resource \"aws_sqs_queue\" \"a\" {\nkms_master_key_id = var.key\nsqs_managed_sse_enabled = true\n}\n";
    assert_eq!(findings(conflict)[0][0], 6);
    let name = "variable \"fifo\" { default = false }\n\
                resource \"aws_sqs_queue\" \"a\" {\nname_prefix = var.fifo ? \"a.fifo\" : \"a\"\nfifo_queue = var.fifo\n}\n";
    assert_eq!(findings(name), json!([[2, { "fifo": true }]]));
}

#[test]
fn an_error_in_a_loop_over_made_up_names_is_a_finding() {
    let text = "variable \"names\" {\ntype = set(string)\ndefault = []\n}\n\
                resource \"terraform_data\" \"a\" { for_each = var.names }\n\
                output \"o\" { value = [for it in terraform_data.a : it.arn] }\n";
    assert_eq!(findings(text)[0][0], 6);
}

#[test]
fn what_the_provider_tells_a_caller_who_left_something_out_or_gave_too_much_is_no_finding() {
    let name = "variable \"name\" { default = \"\" }\n\
                resource \"aws_sns_topic\" \"a\" {\nname = \"${var.name}.fifo\"\nfifo_topic = true\n}\n";
    assert_eq!(findings(name), json!([]));
    let both = "variable \"q\" {\ntype = object({ name = optional(string), prefix = optional(string) })\ndefault = {}\n}\n\
                resource \"aws_sqs_queue\" \"a\" {\nname = var.q.name\nname_prefix = var.q.prefix\n}\n";
    assert_eq!(findings(both), json!([]));
}

#[test]
fn a_variable_that_maps_names_to_anything_is_a_collection() {
    let text = "variable \"on\" { default = true }\nvariable \"all\" {\ntype = map(any)\ndefault = {}\n}\n\
                resource \"terraform_data\" \"a\" { for_each = { for key, _ in var.all : key => 1 if var.on } }\n\
                output \"o\" { value = [for key in keys(var.all) : terraform_data.a[key].id] }\n";
    assert_eq!(findings(text)[0][0], 7);
}

#[test]
fn a_number_that_a_length_is_compared_with_is_no_element() {
    let text = r#"variable "ranges" {
  type    = list(string)
  default = []
}
locals { size = max(length(var.ranges), 0) }
resource "terraform_data" "a" {
  count = local.size > 0 ? local.size : 0
  input = cidrhost(var.ranges[count.index], 1)
}
"#;
    assert_eq!(findings(text), json!([]));
}
