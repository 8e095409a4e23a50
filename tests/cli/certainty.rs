//! Which edits beside symbols and mock data are certain changes, which are possible ones, and which are none.

use serde_json::{Value as Json, json};

use crate::folder::Folder;

const BASE: &str = r#"
    provider "aws" {
      region = "eu-west-1"
      default_tags { tags = local.base.everywhere }
    }
    data "terraform_remote_state" "base" {
      backend = "s3"
      config  = { bucket = "state", key = "base" }
    }
    locals { base = data.terraform_remote_state.base.outputs }
"#;

/// Each change as `ACTIONS ADDRESS`, with a question mark if it is only possible.
fn changes(folder: &Folder, flags: &str) -> String {
    folder.ok(&format!("plan -out=saved {flags}"));
    let plan: Json = serde_json::from_str(&folder.ok("show -json saved")).unwrap();
    let line = |change: &Json| {
        let actions = change["change"]["actions"].as_array().unwrap();
        let action = if actions.len() == 2 { "replace" } else { actions[0].as_str().unwrap() };
        let is_possible = plan["simulate"]["possible_changes"].as_array().unwrap().contains(&change["address"]);
        let address = change["address"].as_str().unwrap();
        (action != "no-op").then(|| format!("{action}{} {address}", if is_possible { "?" } else { "" }))
    };
    plan["resource_changes"].as_array().unwrap().iter().filter_map(line).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check(text: &str, edits: &[(&str, &str, &str)]) {
    let text = [BASE, text].concat();
    let folder = Folder::with(&[("old/main.tf", &text), ("main.tf", &text)]);
    assert_eq!(changes(&folder, "-from=old"), "");
    for (old, new, wanted) in edits {
        assert!(text.contains(old), "{old}");
        folder.write("main.tf", text.replacen(old, new, 1));
        assert_eq!(changes(&folder, "-from=old"), *wanted, "{old} -> {new}");
    }
    folder.write("main.tf", &text);
    folder.ok("apply -auto-approve");
    assert_eq!(changes(&folder, ""), "", "mock state keeps the symbols");
}

#[test]
fn symbols_of_every_type_in_a_set_of_blocks() {
    let text = r#"
        resource "aws_security_group" "a" {
          name = "${local.base.name}-web"
          tags = merge(local.base.tags, { Name = "one" })
          ingress {
            from_port   = local.base.port
            to_port     = 443
            protocol    = "tcp"
            cidr_blocks = local.base.ranges
            self        = local.base.is_self
          }
          dynamic "egress" {
            for_each = local.base.ports
            content {
              from_port = egress.value
              to_port   = 80
              protocol  = "tcp"
            }
          }
        }"#;
    let (certain, possible) = ("update aws_security_group.a", "update? aws_security_group.a");
    check(
        text,
        &[
            ("443", "444", certain),
            ("\"one\"", "\"two\"", certain),
            ("local.base.ranges", "concat(local.base.ranges, [\"10.0.0.0/8\"])", certain),
            ("local.base.is_self", "true", possible),
            ("= 80", "= 81", possible),
            ("base.everywhere", "base.other", possible),
            ("-web", "-api", "replace aws_security_group.a"),
            ("key = \"base\"", "key = \"other\"", "replace? aws_security_group.a"),
            ("\"${local.base.name}-web\"", "format(\"%s-web\", local.base[\"name\"])", ""),
        ],
    );
}

#[test]
fn instances_that_a_symbol_decides() {
    let text = r#"
        resource "aws_s3_bucket" "a" {
          count = local.base.is_on ? 1 : 0
          tags  = { Name = "one" }
        }
        resource "terraform_data" "b" {
          for_each         = { for name, team in local.base.teams : name => team if team.is_active }
          input            = each.value.size
          triggers_replace = one(aws_s3_bucket.a[*].id)
        }"#;
    check(
        text,
        &[
            ("\"one\"", "\"two\"", "update? aws_s3_bucket.a[0]"),
            ("is_on", "is_off", "replace? aws_s3_bucket.a[0], replace? terraform_data.b[\"«each»\"]"),
            ("is_active", "is_new", "replace? terraform_data.b[\"«each»\"]"),
            ("value.size", "value.name", "update? terraform_data.b[\"«each»\"]"),
        ],
    );
}

#[test]
fn mock_data_settles_nothing() {
    let text = r#"
        data "aws_vpc" "one" { tags = { Name = "one" } }
        data "aws_vpc" "two" { tags = { Name = "two" } }
        resource "terraform_data" "a" { triggers_replace = "${data.aws_vpc.one.cidr_block}-a" }
        resource "aws_vpc" "own" { cidr_block = "10.1.0.0/16" }
        resource "terraform_data" "b" { triggers_replace = aws_vpc.own.id }"#;
    check(
        text,
        &[
            ("-a\"", "-b\"", "replace terraform_data.a"),
            ("Name = \"one\"", "Name = \"three\"", "replace? terraform_data.a"),
            ("one.cidr_block", "two.cidr_block", "replace? terraform_data.a"),
            ("${data.aws_vpc.one.cidr_block}", "10.0.0.0/16", "replace? terraform_data.a"),
            ("aws_vpc.own.id", "\"vpc-0123456789abcdef0\"", "replace? terraform_data.b"),
        ],
    );
}

#[test]
fn real_state_is_held_against_the_known_parts() {
    let text = r#"
        resource "aws_iam_policy" "a" {
          for_each = toset(local.base.teams)
          name     = "${local.base.stage}-${each.key}"
          policy   = jsonencode({ Statement = [{ Action = "s3:GetObject", Resource = local.base.arns }] })
        }"#;
    let tags = json!({ "Owner": "ops" });
    let attributes = json!({
        "id": "arn:aws:iam::111122223333:policy/live-web", "name": "live-web", "path": "/", "tags": {}, "tags_all": tags,
        "policy": r#"{"Statement":[{"Resource":["arn:aws:s3:::a","arn:aws:s3:::b"],"Action":["s3:GetObject"]}]}"#,
    });
    let resource = json!({
        "mode": "managed", "type": "aws_iam_policy", "name": "a",
        "provider": "provider[\"registry.terraform.io/hashicorp/aws\"]",
        "instances": [{ "index_key": "web", "attributes": attributes }],
    });
    let state = json!({ "version": 4, "serial": 1, "resources": [resource] }).to_string();
    for (old, new, wanted) in [
        ("", "", ""),
        ("s3:GetObject", "*", "update? aws_iam_policy.a[\"web\"]"),
        ("${each.key}", "${each.key}-v2", "replace? aws_iam_policy.a[\"web\"]"),
    ] {
        let folder =
            Folder::with(&[("main.tf", &[BASE, text].concat().replace(old, new)), ("terraform.tfstate", &state)]);
        assert_eq!(changes(&folder, ""), wanted, "{old} -> {new}");
    }
}

#[test]
fn a_symbol_in_the_branch_not_taken_has_a_say_in_the_type() {
    let text = r#"resource "terraform_data" "a" { triggers_replace = ["x"] }
        resource "terraform_data" "b" { input = false ? local.base.one : null }
        resource "terraform_data" "c" { input = true ? "x" : local.base.one }"#;
    check(
        text,
        &[
            ("[\"x\"]", "true ? [\"x\"] : local.base.list", "replace? terraform_data.a"),
            ("local.base.one : null", "local.base.other : null", "update? terraform_data.b"),
            ("\"x\" : local.base.one", "\"x\" : local.base.other", ""),
        ],
    );
}

#[test]
fn a_dynamic_rule_may_give_no_block() {
    let rule = |port: u16| format!("from_port = {port}\nto_port = 9\nprotocol = \"tcp\"\nself = true");
    let fixed = format!("ingress {{\n{}\n}}", rule(1));
    let dynamic = |more: &str| {
        format!("dynamic \"ingress\" {{\nfor_each = local.base.ports\ncontent {{\n{}\n{more}\n}}\n}}", rule(2))
    };
    let group = |body: &str| format!("resource \"aws_security_group\" \"a\" {{\nname = \"a\"\n{body}\n}}\n");
    let possible = "update? aws_security_group.a";
    check(&group(&format!("{fixed}\n{}", dynamic(""))), &[(&fixed, "", possible)]);
    let secret = dynamic("description = sensitive(\"x\")");
    check(&group(&secret), &[(&secret, "", possible)]);
    let waiting = format!(
        "{fixed}\n{}\n}}\nresource \"terraform_data\" \"new\" {{",
        dynamic("description = terraform_data.new.id")
    );
    check(&group(&fixed), &[(&fixed, &waiting, "update? aws_security_group.a, create terraform_data.new")]);
}

#[test]
fn a_symbol_may_settle_what_seems_to_wait_for_apply() {
    let text = "resource \"terraform_data\" \"a\" { input = 1 }";
    let with_new = |input: &str| format!("{input} }}\nresource \"terraform_data\" \"new\" {{}}");
    let wanted = "update? terraform_data.a, create terraform_data.new";
    let same_number = with_new("terraform_data.new.id == \"x\" ? length(local.base.list) : 1");
    let missing_key = with_new("try({ (local.base.key) = terraform_data.new.id }[\"x\"], 1)");
    check(text, &[("1 }", &same_number, wanted), ("1 }", &missing_key, wanted)]);
}

#[test]
fn the_size_of_a_set_rests_on_its_elements() {
    let text = r#"resource "terraform_data" "a" {
          input = [for it in toset([for name in local.base.names : lower(name)]) : 1]
        }"#;
    check(text, &[("lower(name)", "substr(name, 0, 1)", "update? terraform_data.a")]);
    let text = r#"resource "terraform_data" "a" { input = toset(["x", local.base.one]) }"#;
    check(text, &[("\"x\", ", "", "update? terraform_data.a")]);
    let text = r#"resource "acme_thing" "a" { extra = toset(["x"]) }"#;
    check(text, &[("\"x\"", "\"x\", lower(local.base.one)", "update? acme_thing.a")]);
}

#[test]
fn an_instance_that_may_not_exist_ends_no_plan() {
    let text = "resource \"terraform_data\" \"a\" {\ninput = 1\n}";
    check(
        text,
        &[("input = 1", "count = local.base.on ? 1 : 0\ninput = [][count.index]", "delete? terraform_data.a[0]")],
    );

    let protected = "resource \"terraform_data\" \"a\" {\ninput = 1\nlifecycle { prevent_destroy = true }\n}";
    let failing = protected.replace("input = 1", "count = local.base.on ? 1 : 0\ninput = [][count.index]");
    Folder::with(&[("old/main.tf", &[BASE, protected].concat()), ("main.tf", &[BASE, &failing].concat())])
        .run("plan -from=old")
        .exits(0)
        .says(&["Warning: Instance cannot be destroyed", "may destroy terraform_data.a[0]"]);

    let gone = "resource \"terraform_data\" \"gone\" {}\nresource \"terraform_data\" \"a\" {\ndepends_on = [terraform_data.gone]";
    let kept = "resource \"terraform_data\" \"a\" {\ncount = local.base.on ? 1 : 0\nlifecycle { create_before_destroy = true }";
    let wanted = "replace? terraform_data.a[0], delete terraform_data.gone";
    check(&format!("{gone}\n}}"), &[(gone, kept, wanted)]);
}

#[test]
fn a_merged_key_may_take_the_place_of_another() {
    let text = r#"resource "terraform_data" "a" { for_each = merge(local.base.map, { one = "x" }) }
        resource "terraform_data" "b" { for_each = toset(values(merge(local.base.map, { two = "x" }))) }
        resource "terraform_data" "c" { input = [for _ in merge({ (local.base.key) = 1 }, local.base.map) : 1] }"#;
    check(
        text,
        &[
            ("one = \"x\"", "one = \"x\", more = \"y\"", "create? terraform_data.a[\"more\"]"),
            ("two =", "other =", "replace? terraform_data.b[\"«each»\"]"),
            ("local.base.key", "local.base.other", "update? terraform_data.c"),
        ],
    );
}

#[test]
fn a_symbolic_key_may_be_one_of_the_others() {
    let text = r#"resource "terraform_data" "a" { for_each = toset(["x", local.base.key]) }
        resource "terraform_data" "b" { input = length([for _ in terraform_data.a : 1]) }"#;
    let wanted = "delete? terraform_data.a[\"x\"], create? terraform_data.a[\"y\"], update? terraform_data.b";
    check(text, &[("\"x\"", "\"y\"", wanted)]);
}

#[test]
fn a_conversion_around_a_symbol_may_be_a_change() {
    let text = "resource \"terraform_data\" \"a\" { triggers_replace = { b = local.base.one } }";
    check(text, &[("{ b = local.base.one }", "tomap({ b = local.base.one })", "replace? terraform_data.a")]);
}

#[test]
fn a_conversion_inside_an_encoded_text_may_be_a_change() {
    let converted = r#""${local.base.one}${""}""#;
    for encoded in
        ["jsonencode([local.port])", "base64encode(jsonencode({ a = local.port }))", "yamlencode([local.port])"]
    {
        let text = r#"locals { port = local.base.one }
            resource "terraform_data" "a" { triggers_replace = ENCODED }
            resource "aws_ssm_parameter" "a" {
              name           = "a"
              type           = "String"
              insecure_value = ENCODED
            }
            resource "aws_iam_role" "takes_a_number_for_its_text" {
              assume_role_policy = jsonencode({ Statement = [{ Action = "sts:AssumeRole", Principal = { AWS = local.port } }] })
              inline_policy {
                name   = "a"
                policy = jsonencode({ Statement = [{ Action = "s3:GetObject", Resource = [local.port, "${local.port}/*"] }] })
              }
            }"#;
        let wanted = "update? aws_ssm_parameter.a, replace? terraform_data.a";
        check(&text.replace("ENCODED", encoded), &[("local.base.one", converted, wanted)]);
    }
    let text = [BASE, "output \"a\" { value = jsonencode({ port = local.base.one }) }"].concat();
    let symbol = "«data.terraform_remote_state.base.outputs.one»";
    Folder::with(&[("old/main.tf", &text), ("main.tf", &text.replace("local.base.one", converted))])
        .run("plan -from=old -detailed-exitcode")
        .exits(2)
        .says(&[&format!("port = {symbol} -> \"{symbol}\"")]);
}

#[test]
fn a_symbol_may_differ_from_its_own_conversion() {
    let text = "resource \"terraform_data\" \"a\" { input = \"is ${local.base.list == local.base.list}\" }";
    check(text, &[("local.base.list ==", "(true ? local.base.list : []) ==", "update? terraform_data.a")]);
}

#[test]
fn what_waits_for_a_possible_change_is_possible() {
    let text = r#"resource "terraform_data" "a" {
          count = 2
          input = local.base.one
        }
        resource "terraform_data" "b" { input = toset(terraform_data.a[*].output) }"#;
    let wanted = "update? terraform_data.a[0], update? terraform_data.a[1], update? terraform_data.b";
    check(text, &[("base.one", "base.other", wanted)]);
    let added = "extra = terraform_data.a[*].id\n}\nresource \"terraform_data\" \"a\" {\ncount = local.base.on ? 1 : 0";
    let wanted = "update? acme_thing.a, create? terraform_data.a[0]";
    check("resource \"acme_thing\" \"a\" {\ntitle = 1\n# more\n}", &[("# more", added, wanted)]);
}

#[test]
fn a_branch_that_is_not_taken_may_change_the_type_of_an_output() {
    let text = [BASE, "output \"a\" { value = false ? local.base.one : [\"a\"] }"].concat();
    for (branch, code) in [("local.base.one", 0), ("local.base.two", 2), ("[\"b\"]", 2)] {
        Folder::with(&[("old/main.tf", &text), ("main.tf", &text.replace("local.base.one", branch))])
            .run("plan -from=old -detailed-exitcode")
            .exits(code);
    }
}

#[test]
fn elements_that_may_turn_unknown_may_still_be_one() {
    let text = r#"resource "aws_sqs_queue" "a" { name = local.base.one }
        resource "acme_thing" "b" {
          dynamic "part" {
            for_each = toset([aws_sqs_queue.a.arn, aws_sqs_queue.a.arn])
            content { title = "a" }
          }
        }"#;
    let known = text.replace("local.base.one", "local.base.on ? \"a\" : \"a\"");
    check(text, &[("base.one", "base.two", "update? acme_thing.b, replace? aws_sqs_queue.a")]);
    check(&known, &[(": \"a\"", ": \"b\"", "update? acme_thing.b, replace? aws_sqs_queue.a")]);
}

#[test]
fn a_set_has_lost_the_order_and_the_repeats_of_its_list() {
    let module = r#"variable "names" { type = list(string) }
        resource "terraform_data" "joined" { input = join(",", var.names) }
        resource "terraform_data" "looped" { input = join(",", [for name in var.names : upper(name)]) }
        resource "terraform_data" "each" { for_each = { for name in var.names : name => true } }
        resource "acme_thing" "listed" {
          dynamic "part" {
            for_each = var.names
            content { title = part.value }
          }
        }
        resource "aws_security_group" "unordered" {
          dynamic "ingress" {
            for_each = var.names
            content {
              from_port   = 1
              to_port     = 1
              protocol    = "tcp"
              cidr_blocks = [ingress.value]
            }
          }
        }"#;
    let wanted = "update? acme_thing.listed, update? terraform_data.joined, update? terraform_data.looped";
    for edited in [module.replace("list(string)", "set(string)"), module.replace("var.names", "toset(var.names)")] {
        assert_eq!(
            changes(&Folder::with(&[("old/main.tf", module), ("main.tf", &edited)]), "-partial -from=old"),
            wanted
        );
    }
}

#[test]
fn an_object_has_lost_the_attributes_that_its_type_lacks() {
    let module = r#"variable "labels" { type = object({ a = string, b = string }) }
        resource "aws_sqs_queue" "whole" { tags = var.labels }
        resource "aws_sqs_queue" "merged" { tags = merge(var.labels, { c = "c" }) }
        resource "aws_sqs_queue" "looped" { tags = { for name, text in var.labels : name => text } }
        resource "aws_sqs_queue" "member" { tags = { a = var.labels.a } }"#;
    let folder = Folder::with(&[("old/main.tf", module), ("main.tf", &module.replace(", b = string", ""))]);
    let wanted = "update? aws_sqs_queue.looped, update? aws_sqs_queue.merged, update? aws_sqs_queue.whole";
    assert_eq!(changes(&folder, "-partial -from=old"), wanted);
}

#[test]
fn a_set_of_untyped_symbols_with_no_pack_is_as_it_was() {
    let text =
        r#"resource "acme_thing" "a" { extra = toset([for name in ["a", "b", "c", "d", "e"] : local.base[name]]) }"#;
    check(text, &[("\"e\"", "\"f\"", "update? acme_thing.a")]);
}

#[test]
fn mock_data_in_the_place_of_its_literal_in_a_set_that_reads_it_already() {
    let text = r#"data "aws_vpc" "a" { tags = { Name = "a" } }
        resource "aws_security_group" "a" {
          ingress {
            from_port   = 1
            to_port     = 1
            protocol    = "tcp"
            cidr_blocks = ["10.0.0.0/16"]
            description = data.aws_vpc.a.id
          }
        }"#;
    let (literal, read, wanted) = ("\"10.0.0.0/16\"", "data.aws_vpc.a.cidr_block", "update? aws_security_group.a");
    check(text, &[(literal, read, wanted), ("\"tcp\"", "lower(\"TCP\")", "")]);
    check(&text.replace(literal, read), &[(read, literal, wanted)]);
}
