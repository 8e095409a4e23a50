//! Symbols as users see them: diffs, possible changes, changed premises, and what a plan leaves unsaid.

use serde_json::{Value as Json, json};

use crate::folder::{Folder, Run, real_state, resource};

const AWS: &str = "provider \"aws\" { region = \"eu-west-1\" }\n";
const BASE: &str = r#"data "terraform_remote_state" "base" {
  backend = "s3"
  config  = { bucket = "example-state", key = "base", region = "eu-west-1" }
}
locals { base = data.terraform_remote_state.base.outputs }
"#;
const BACKEND: &str =
    "terraform {\n  backend \"s3\" {\n    bucket = \"state\"\n    key = \"prod\"\n    region = \"eu-west-1\"\n  }\n}\n";
const TEAMS: &str = r#"variable "teams" { type = set(string) }
resource "aws_s3_bucket" "team" {
  for_each = var.teams
  bucket   = "data-${each.key}"
}
"#;
const DATABASE: &str = r#"locals { key = local.base.old_key }
resource "aws_db_instance" "db" {
  instance_class = "db.t3.micro"
  kms_key_id     = local.key
}
resource "terraform_data" "seed" { triggers_replace = aws_db_instance.db.id }
"#;
const PLAN: &str = "plan -partial -from=./old -detailed-exitcode";

/// `code` in `old/main.tf`, and in `main.tf` with `old` changed to `new`.
fn edited(code: &str, old: &str, new: &str) -> Folder {
    assert!(code.contains(old));
    let base = [AWS, BASE].concat();
    Folder::with(&[
        ("old/main.tf", code),
        ("old/base.tf", &base),
        ("main.tf", &code.replace(old, new)),
        ("base.tf", &base),
    ])
}

#[track_caller]
fn never_says(run: &Run, pieces: &[&str]) {
    let printed = [&*run.stdout, &run.stderr].concat();
    for piece in pieces {
        assert!(!printed.to_lowercase().contains(&piece.to_lowercase()), "{piece:?} in\n{printed}");
    }
}

fn document(folder: &Folder) -> Json {
    folder.ok("plan -partial -from=./old -out=saved");
    serde_json::from_str(&folder.ok("show -json saved")).unwrap()
}

#[test]
fn another_output_may_replace_a_database() {
    let folder = edited(DATABASE, "old_key", "new_key");
    let run = folder.run(PLAN).exits(2).says(&[
        "# aws_db_instance.db may be replaced",
        "outputs.old_key» -> «data.terraform_remote_state.base.outputs.new_key» # forces replacement, unless they are equal",
        "Plan: 2 to add, 0 to change, 2 to destroy. Of these, only possible: 2 to add, 2 to destroy.",
        "Data may be lost: aws_db_instance.db (database) may be replaced",
        "main.tf:4 kms_key_id main.tf:1 local.key, where the new value is set",
        "That may replace 1 more instance",
        "No answer is known for: data.terraform_remote_state.base",
    ]);
    never_says(&run, &["must be replaced", "would be lost"]);
    folder.run(&format!("{PLAN} -format=markdown")).says(&["may destroy", "-/+ aws_db_instance.db (possible)"]);
    folder.run(&format!("{PLAN} -json")).says(&["Plan to replace (possible)", "\"depends_on\":", "\"possible\":{"]);
    folder.run("why -from=./old aws_db_instance.db").says(&["may be destroyed and then created again. It depends on"]);
    folder.run("graph -from=./old").says(&["may replace"]);
    let added = &document(&folder)["simulate"];
    assert_eq!(added["possible_changes"], json!(["aws_db_instance.db", "terraform_data.seed"]));
    assert!(added["depends_on"]["aws_db_instance.db"].as_str().unwrap().contains("new_key"));
    assert_eq!(added["before_not_simulated"]["aws_db_instance.db"], json!([["kms_key_id"]]));
}

#[test]
fn json_and_heredocs_with_symbols_are_compared_part_by_part() {
    let code = r#"resource "aws_iam_policy" "read" {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "${local.base.arns["a b"]}/*" }] })
}
resource "terraform_data" "script" { input = "cd ${local.base.home}\nrun s3:GetObject\n" }
resource "terraform_data" "bare" { input = "{\"ids\": ${jsonencode(local.base.ids)}, \"do\": \"s3:GetObject\"}" }
"#;
    let folder = edited(code, "s3:GetObject", "*");
    folder.run(PLAN).exits(2).says(&[
        "aws_iam_policy.read will be updated in-place",
        "~ Action = \"s3:GetObject\" -> \"*\" # (2 unchanged attributes hidden)",
        "cd «data.terraform_remote_state.base.outputs.home» - run s3:GetObject + run *",
        "~ do = \"s3:GetObject\" -> \"*\"",
    ]);
    folder.run("plan").says(&["Resource = \"«data.terraform_remote_state.base.outputs.arns[\"a b\"]»/*\""]);
}

#[test]
fn the_known_parts_of_a_collection_show_their_edit() {
    let code = r#"resource "aws_lb" "front" {
  subnets = concat(local.base.subnets, ["subnet-one"])
  tags    = merge(local.base.tags, { Tier = "one", Team = "web" })
}
resource "aws_dynamodb_table" "table" {
  name = "table"
  dynamic "replica" {
    for_each = local.base.regions
    content { region_name = "${replica.value}-one" }
  }
}
"#;
    folder_says(
        &edited(code, "one", "two"),
        &[
            "- \"subnet-one\", + \"subnet-two\"",
            "~ \"Tier\" = \"one\" -> \"two\"",
            "outputs.tags»...",
            "replica { # for each of «",
            "»-two\"",
        ],
    );
}

#[track_caller]
fn folder_says(folder: &Folder, pieces: &[&str]) -> Run {
    folder.run(PLAN).exits(2).says(pieces)
}

#[test]
fn different_terms_never_look_alike() {
    let swapped = edited(
        &resource("a", "merge(local.base.tags, { a = 1 })"),
        "local.base.tags, { a = 1 }",
        "{ a = 1 }, local.base.tags",
    );
    folder_says(&swapped, &["«merge(data.terraform_remote_state.base.outputs.tags, {a = 1})» -> «merge({a = 1},"]);
    let long = format!("md5(\"${{local.base.name}}{}one\")", "x".repeat(200));
    folder_says(&edited(&resource("a", &long), "one", "two"), &["xone\")» -> «md5(", "xtwo\")»"]);
    let asked = "data \"aws_ssm_parameter\" \"p\" { name = \"/one\" }\n".to_string()
        + &resource("a", "data.aws_ssm_parameter.p.insecure_value");
    folder_says(&edited(&asked, "/one", "/two"), &["{name = \"/one\"}", "{name = \"/two\"}"]);
}

#[test]
fn secrets_stay_out_of_labels() {
    let code = r#"locals { word = sensitive("hunter-one") }
data "aws_ssm_parameter" "p" { name = local.word }
resource "aws_sqs_queue" "a" { tags = merge(local.base.tags, { Word = "${local.word}-${local.base.name}" }) }
resource "aws_sqs_queue" "b" { tags = { Word = "${local.word}-${local.base.name}" } }
resource "terraform_data" "c" { triggers_replace = data.aws_ssm_parameter.p.insecure_value }
resource "terraform_data" "d" { triggers_replace = lookup(local.base.map, local.word, "") }
"#;
    let folder = edited(code, "hunter-one", "hunter-two");
    for command in
        [PLAN, "plan", "plan -from=./old -json", "why -from=./old terraform_data.c", "why -from=./old aws_sqs_queue.a"]
    {
        never_says(&folder.run(command).says(&["a"]), &["hunter"]);
    }
    folder_says(&folder, &["aws_sqs_queue.a", "aws_sqs_queue.b", "terraform_data.c", "(sensitive value)"]);
}

#[test]
fn a_block_with_symbolic_instances_is_compared() {
    edited(TEAMS, "data-", "data-").run(PLAN).exits(0).says(&["No changes."]);
    folder_says(
        &edited(TEAMS, "data-", "files-"),
        &["aws_s3_bucket.team[\"«each»\"] may be replaced", "\"files-«var.teams[*]»\""],
    );
    let run = edited(TEAMS, TEAMS, "")
        .run(&format!("{PLAN} -format=markdown"))
        .exits(2)
        .says(&["may be destroyed", "Data may be lost"]);
    never_says(&run, &["no changes"]);
    never_says(&folder_says(&edited(TEAMS, "\"team\"", "\"crew\""), &["may be created"]), &["moved {"]);
}

#[test]
fn a_changed_premise_is_never_no_changes() {
    let module = "module \"network\" {\n  source = \"example/network/aws\"\n  version = \"1.0.0\"\n}\n";
    let account = "provider \"aws\" {\n  alias = \"b\"\n  assume_role { role_arn = \"arn:aws:iam::111122223333:role/a\" }\n}\n\
                   resource \"aws_sqs_queue\" \"jobs\" { provider = aws.b }\n";
    let stored = BACKEND.to_string() + &resource("a", "1");
    for (code, old, new) in
        [(module, "1.0.0", "2.0.0"), (account, "111122223333", "444455556666"), (&stored, "prod", "staging")]
    {
        let folder = edited(code, old, new);
        edited(code, old, old).run(PLAN).exits(0);
        for format in ["text", "markdown"] {
            let run = folder.run(&format!("{PLAN} -format={format}")).exits(2).says(&[
                "anything in them may change",
                old,
                new,
            ]);
            never_says(&run, &["no changes", "nothing else"]);
        }
        folder.run(&format!("{PLAN} -json")).says(&["changed_premise", "1 edit could not be judged"]);
        assert!(document(&folder)["simulate"]["changed_premises"][0]["after"].as_str().unwrap().contains(new));
    }
}

#[test]
fn a_replacement_is_traced_to_the_call_of_a_missing_module() {
    let code = "module \"net\" {\n  source = \"example/net/aws\"\n  size = 1\n}\n".to_string()
        + &resource("a", "module.net.id");
    folder_says(&edited(&code, "size = 1", "size = 2"), &["main.tf:1 module.net.id, which changes with this call"]);
}

#[test]
fn a_missing_module_may_be_given_what_rests_on_its_own_outputs() {
    let code = r#"module "function" {
          source   = "example/function/aws"
          triggers = { source_arn = "${aws_apigatewayv2_api.a.execution_arn}/*" }
          settings = local.settings
        }
        locals { settings = { size = 1, api = aws_apigatewayv2_api.a.name } }
        resource "aws_apigatewayv2_api" "a" {
          name          = "first"
          protocol_type = "HTTP"
          description   = module.function.arn
        }"#;
    let unedited = edited(code, "size =", "size  =");
    unedited.run(PLAN).exits(0);
    unedited.ok("apply -partial -auto-approve");
    unedited.run("plan -partial -detailed-exitcode").exits(0);
    for (old, new, shown) in
        [("size = 1", "size = 2", "size = 1 -> 2"), ("first", "second", "api = \"first\" -> \"second\"")]
    {
        edited(code, old, new).run(PLAN).exits(2).says(&["module.function is given other settings", shown]);
    }
}

#[test]
fn an_error_on_the_earlier_side_does_not_end_the_review() {
    let folder = edited(&(resource("a", "\"one\"") + &resource("b", "[][0]")), "[][0]", "1");
    folder.write("main.tf", resource("a", "\"two\"") + &resource("b", "1"));
    folder_says(
        &folder,
        &["terraform_data.a must be replaced", "terraform_data.b cannot be planned on the earlier side"],
    );
}

#[test]
fn an_import_may_take_its_id_from_another_resource() {
    let code = r#"resource "aws_s3_bucket" "cache" { bucket = "example-cache" }
resource "aws_s3_bucket_versioning" "cache" {
  bucket = aws_s3_bucket.cache.id
  versioning_configuration { status = "Enabled" }
}
import {
  to = aws_s3_bucket_versioning.cache
  id = aws_s3_bucket.cache.id
}
"#;
    let folder = edited(&[BACKEND, code].concat(), "cache", "cache");
    folder.ok("plan -partial");
    folder.run(PLAN).exits(0);
}

#[test]
fn known_parts_that_cannot_match_state_are_a_change() {
    let state = real_state("a").replace("\"value\": 1", "\"value\": \"live-orders\"").replace("number", "string");
    let code = BASE.to_string() + &resource("a", "\"${local.base.stage}-orders-v2\"");
    let folder = Folder::with(&[("main.tf", &code), ("terraform.tfstate", &state)]);
    folder.run("plan").says(&[
        "must be replaced",
        "\"live-orders\" -> \"«data.terraform_remote_state.base.outputs.stage»-orders-v2\"",
    ]);
}

#[test]
fn the_earlier_sides_mock_data_counts() {
    let code = "data \"aws_caller_identity\" \"me\" {}\n\
                resource \"aws_s3_bucket\" \"logs\" { bucket = \"logs-${data.aws_caller_identity.me.account_id}\" }\n";
    let folder = edited(code, code, "resource \"aws_s3_bucket\" \"logs\" { bucket = \"logs-111122223333\" }\n");
    folder_says(&folder, &["may be replaced", "Mock data answered: data.aws_caller_identity.me"]);
}

#[test]
fn only_what_bears_on_the_edit_is_printed() {
    let code = r#"data "aws_caller_identity" "me" {}
variable "size" {
  type    = object({ count = optional(number) })
  default = {}
}
variable "name" {
  validation {
    condition     = length(var.name) > 2
    error_message = "Too short."
  }
}
resource "terraform_data" "a" { input = { account = data.aws_caller_identity.me.account_id, name = var.name, size = "one" } }
check "never" {
  assert {
    condition     = var.size.count != null
    error_message = "An old complaint."
  }
}
"#;
    let folder = edited(code, "\"one\"", "\"two\"");
    folder.write("main.tf", format!("# Every line moves.\n{}", folder.read("main.tf")));
    for format in ["text", "markdown"] {
        let run = folder
            .run(&format!("{PLAN} -format={format}"))
            .says(&["unrelated to this edit: 3 guesses, 1 warning, 1 condition."]);
        never_says(&run, &["Where simulate guessed", "An old complaint"]);
    }
    assert_eq!(document(&folder)["simulate"]["guesses"].as_array().unwrap().len(), 3);
    folder.run("plan -partial").says(&[
        "An old complaint",
        "not known to simulate: validation of var.name",
        "depends on var.name",
    ]);
    // A warning that the edit brings is shown, though nothing changes.
    folder.write("main.tf", code);
    folder.write("terraform.tfvars", "size = { coutn = 1 }");
    folder.run(PLAN).exits(0).says(&["Attribute is ignored"]);
}

#[test]
fn state_and_outputs_say_what_is_not_simulated() {
    let code = [BASE, &resource("a", "local.base.name"), "output \"url\" { value = \"https://${local.base.name}\" }\n"]
        .concat();
    let folder = Folder::with(&[("main.tf", &code)]);
    folder.ok("apply -auto-approve");
    for command in ["show", "output", "state show terraform_data.a", "why output.url"] {
        never_says(
            &folder.run(command).exits(0).says(&["«data.terraform_remote_state.base.outputs.name»"]),
            &["after apply", "will be"],
        );
    }
    folder.run("output -raw url").fails(&["is not simulated"]);
    folder.run("output -json url").fails(&["is not simulated"]);
    folder.run("output -json").exits(0).says(&["\"not_simulated\": true", "is not simulated"]);
    let shown: Json = serde_json::from_str(&folder.ok("show -json")).unwrap();
    assert_eq!(shown["simulate"]["not_simulated"]["terraform_data.a"], json!([["triggers_replace"]]));
}

#[test]
fn a_test_tells_possible_from_certain() {
    let code = [BASE, "variable \"key\" { default = \"old\" }\n", &resource("a", "local.base[var.key]")].concat();
    let test = |claim: &str| {
        let suite = format!(
            "run \"first\" {{}}\nrun \"second\" {{\n  command = plan\n  variables {{ key = \"new\" }}\n{claim}\n}}\n"
        );
        Folder::with(&[("main.tf", &code), ("a.simtest.hcl", &suite)]).run("test")
    };
    test("expect_plan {\n  replace = [terraform_data.a]\n  possible = [terraform_data.a]\n}").exits(0);
    for list in ["replace = [terraform_data.a]", "replace = []", "unchanged = [terraform_data.a]", "possible = []"] {
        test(&format!("expect_plan {{ {list} }}")).fails(&["only possible: it depends on"]);
    }
    test("assert {\n  condition = plan.actions[\"terraform_data.a\"] == \"replace\"\n  error_message = \"No.\"\n}")
        .exits(1);
}

#[test]
fn foresight_is_not_certain_of_what_may_not_exist() {
    let code = r#"variable "on" { type = bool }
resource "aws_sqs_queue" "a" {
  count = var.on ? 1 : 0
  name  = "jobs"
}
resource "aws_sqs_queue" "b" {
  count = var.on ? 0 : 1
  name  = "jobs"
}
resource "aws_security_group_rule" "backwards" {
  count             = var.on ? 1 : 0
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 80
  self              = true
  security_group_id = "sg-0123456789abcdef0"
}
"#;
    let run = Folder::with(&[("main.tf", &[AWS, code].concat())]).run("plan -partial -strict").exits(0);
    never_says(
        &run.says(&["Apply may fail: the ports do not suit the protocol"]),
        &["Apply would fail", "with aws_sqs_queue"],
    );
}

#[test]
fn a_symbol_that_becomes_unknown_takes_one_line() {
    let code = "resource \"helm_release\" \"a\" {\n  name = \"a\"\n  chart = \"a\"\n  values = [\"old\"]\n}\n";
    edited(code, "old", "new").run(PLAN).says(&["«helm_release.a.metadata» -> (known after apply)"]);
}

#[test]
fn a_block_that_the_provider_fills_in_is_no_change() {
    let code = "resource \"google_bigquery_dataset\" \"a\" {\n  dataset_id = \"a\"\n  project = \"p\"\n}\n";
    edited(code, "dataset_id =", "dataset_id  =").run(PLAN).exits(0).says(&["No changes"]);
    let granted = edited(code, "}", "  access {\n    role = \"READER\"\n    domain = \"example.com\"\n  }\n}");
    granted.run(PLAN).exits(2).says(&["google_bigquery_dataset.a", "READER"]);
}

#[test]
fn another_snapshot_replaces_a_database() {
    let code = "resource \"aws_db_instance\" \"db\" {\n  instance_class = \"db.t3.micro\"\n  snapshot_identifier = \"one\"\n}\n";
    edited(code, "one", "two").run(PLAN).exits(2).says(&["aws_db_instance.db must be replaced"]);
}

#[test]
fn an_account_and_a_region_are_as_sure_on_one_side_as_on_the_other() {
    let code = r#"data "aws_region" "here" {}
data "aws_caller_identity" "me" {}
resource "aws_sqs_queue" "a" { name = data.aws_region.here.region }
resource "aws_sqs_queue" "b" { name = data.aws_caller_identity.me.account_id }
"#;
    for settings in ["", "allowed_account_ids = [\"111122223333\"]", "region = \"eu-west-1\""] {
        let folder = Folder::with(&[("main.tf", &format!("provider \"aws\" {{ {settings} }}\n{code}"))]);
        folder.run("plan -from=. -detailed-exitcode").exits(0).says(&["No changes"]);
    }
}

#[test]
fn a_computed_argument_that_is_set_empty_stays_empty() {
    let code = r#"resource "google_compute_router_nat" "a" {
  name    = "nat"
  router  = "main"
  nat_ips = []
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
}
"#;
    edited(code, "name ", "name  ").run(PLAN).exits(0).says(&["No changes"]);
    edited(code, "[]", "[\"one\"]").run(PLAN).exits(2).says(&["google_compute_router_nat.a will be updated"]);
}

#[test]
fn a_function_that_only_the_provider_has_is_a_symbol_in_a_partial_plan() {
    let code = r#"terraform {
  required_providers {
    acme = { source = "acme/acme" }
  }
}
resource "terraform_data" "a" { triggers_replace = try(provider::acme::parse("one").name, "none") }
"#;
    edited(code, "try(", "try( ").run(PLAN).exits(0).says(&["No changes"]);
    for (old, new) in [("\"one", "\"two"), ("none", "other")] {
        edited(code, old, new).run(PLAN).exits(2).says(&["may be replaced", "Only the provider has"]);
    }
    edited(code, "\"one\"", "sensitive(\"hunter2\")").run(PLAN).exits(2).never_says(&["hunter2"]);
    edited(code, "one", "one").run("plan").fails(&["Not supported by simulate", "-partial"]);
}

#[test]
fn an_argument_that_a_data_source_fills_in_is_a_symbol() {
    let code = "data \"google_project\" \"p\" {}\noutput \"a\" { value = \"x-${data.google_project.p.project_id}\" }\n";
    edited(code, "x-", "y-").run(PLAN).exits(2).says(&["y-«data.google_project.p.project_id»"]);
}

#[test]
fn a_bucket_has_the_attributes_that_aws_reports() {
    let code = r#"terraform {
  required_providers {
    aws = { version = "~> 5.0" }
  }
}
resource "aws_s3_bucket" "site" {
  bucket = "site"
  website { index_document = "index.html" }
}
output "a" { value = "${aws_s3_bucket.site.website_domain} ${aws_s3_bucket.site.region}" }
"#;
    edited(&code.replace("5.0", "6.0"), "site.region", "site.bucket_region").run(PLAN).exits(0);
    let upgraded = edited(code, "5.0", "6.0");
    upgraded.write("main.tf", code.replace("5.0", "6.0").replace("site.region", "site.bucket_region"));
    upgraded.run(PLAN).exits(0);
}

#[test]
fn removing_a_weight_of_zero_is_a_change() {
    let policy = "  weighted_routing_policy { weight = 0 }\n";
    let code = format!(
        "resource \"aws_route53_record\" \"a\" {{\nzone_id = \"Z1\"\nname = \"a\"\ntype = \"A\"\nttl = 60\n\
         records = [\"10.0.0.1\"]\nset_identifier = \"old\"\n{policy}}}\n"
    );
    edited(&code, policy, "").run(PLAN).exits(2).says(&["aws_route53_record.a will be updated"]);
}

#[test]
fn rules_with_symbols_keep_to_their_own_blocks() {
    let rule = |more: &str| format!("{{\nfrom_port = 1\nto_port = 9\nprotocol = \"tcp\"\n{more}\n}}");
    let code = format!(
        "variable \"peer\" {{ type = string }}\nresource \"aws_security_group\" \"a\" {{\ningress {}\ningress {}\ningress {}\n}}\n",
        rule("security_groups = [\"a\"]"),
        rule("security_groups = [\"a\", var.peer]"),
        rule("security_groups = [\"a\"]\ndescription = local.base.note"),
    );
    edited(&code, "to_port =", "to_port  =").run(PLAN).exits(0);
}

#[test]
fn elements_of_a_set_that_may_be_one_decide_how_many_blocks_there_are() {
    let code = r#"variable "one" { type = string }
variable "two" { type = string }
resource "acme_thing" "a" {
  dynamic "part" {
    for_each = toset(["x", var.one])
    content { title = "same" }
  }
}
"#;
    edited(code, "\"x\"", "var.two").run(PLAN).exits(2).says(&["acme_thing.a may be updated"]);
    edited(code, "title =", "title  =").run(PLAN).exits(0);
}

#[test]
fn a_symbol_of_any_type_lends_no_type_to_what_waits_for_apply() {
    let code = r#"resource "terraform_data" "a" { input = local.base.key }
resource "terraform_data" "b" { count = length(flatten([["x"], terraform_data.a.output])) }
"#;
    edited(code, "count =", "count  =").run(PLAN).exits(0);
}

#[test]
fn a_type_that_a_symbol_may_decide_is_only_a_possible_change() {
    let code = "resource \"terraform_data\" \"a\" { input = false ? \"x\" : null }\n";
    edited(code, "\"x\"", "local.base.key").run(PLAN).exits(2).says(&["terraform_data.a may be updated"]);
}

#[test]
fn mock_data_that_leaves_one_element_of_a_set_is_a_possible_change() {
    let rule = |more: &str| format!("ingress {{\nfrom_port = 1\nto_port = 9\nprotocol = \"tcp\"\n{more}\n}}\n");
    let rules = rule("description = data.aws_vpc.a.id") + &rule("cidr_blocks = [data.aws_vpc.a.cidr_block]");
    let code = format!("data \"aws_vpc\" \"a\" {{}}\nresource \"aws_security_group\" \"a\" {{\n{rules}}}\n");
    edited(&code, "data.aws_vpc.a.cidr_block", "\"10.77.0.0/16\"").run(PLAN).says(&["may be updated"]);
    edited(&code, "to_port = 9", "to_port = 8").run(PLAN).says(&["will be updated"]);
}

#[test]
fn a_set_has_one_element_for_all_the_members_that_give_it() {
    let code = r#"variable "teams" { type = set(string) }
resource "terraform_data" "a" { input = [for one in toset([for team in var.teams : team]) : 1] }
"#;
    edited(code, ": team]", ": \"x\"]").run(PLAN).exits(2).says(&["terraform_data.a may be updated"]);
}

#[test]
fn another_question_to_mock_data_is_seen_through_a_symbol() {
    let rules = "resource \"aws_security_group\" \"a\" {\ndynamic \"ingress\" {\nfor_each = toset(local.base.ports)\n\
                 content {\nfrom_port = 1\nto_port = 9\nprotocol = \"tcp\"\ncidr_blocks = [data.aws_vpc.a.cidr_block]\n}\n}\n}\n";
    let data = |input: &str| format!("resource \"terraform_data\" \"a\" {{ input = {input} }}\n");
    let inputs = [
        "\"${local.base.name}-${data.aws_vpc.a.cidr_block}\"",
        "[for it in local.base.all : data.aws_vpc.a.cidr_block]",
    ];
    for user in inputs.map(data).into_iter().chain([rules.into()]) {
        let code = format!("data \"aws_vpc\" \"a\" {{ tags = {{ Name = \"one\" }} }}\n{user}");
        edited(&code, "one", "two").run(PLAN).exits(2).says(&["may be updated"]);
        edited(&code, "tags =", "tags  =").run(PLAN).exits(0);
        let (read, as_mocked) = ("data.aws_vpc.a.cidr_block", "\"10.0.0.0/16\"");
        edited(&code, read, as_mocked).run(PLAN).exits(2).says(&["may be updated"]);
        edited(&code.replace(read, as_mocked), as_mocked, read).run(PLAN).exits(2).says(&["may be updated"]);
    }
}

#[test]
fn an_output_that_reads_other_mock_data_is_never_unchanged() {
    let code = r#"data "aws_vpc" "a" { tags = { Name = "one" } }
data "aws_vpc" "b" { tags = { Name = "other" } }
output "range" { value = data.aws_vpc.a.cidr_block }
"#;
    for (old, new) in [("one", "two"), ("aws_vpc.a.cidr", "aws_vpc.b.cidr")] {
        edited(code, old, new).run(PLAN).exits(2).says(&["~ range"]);
    }
    edited(code, "other", "another").run(PLAN).exits(0);
}
