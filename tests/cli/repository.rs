//! What real repositories bring: missing inputs, pins, other layouts and older state.

use serde_json::json;

use crate::folder::{Folder, NOTHING, Run, real_state, resource};

const REMOTE: &str = "module \"net\" {\n  source = \"git::file:///absent/net?ref=v2\"\n  size = 1\n}\n";
const UNPACKED_AWS: &str = "terraform {\n  required_providers {\n    aws = { version = \"~> 6.1.0\" }\n  }\n}\n";

fn state(type_name: &str, provider: &str, attributes: serde_json::Value) -> String {
    let instances = json!([{ "schema_version": 0, "attributes": attributes }]);
    let resource =
        json!({ "mode": "managed", "type": type_name, "name": "a", "provider": provider, "instances": instances });
    json!({ "version": 4, "resources": [resource] }).to_string()
}

#[test]
fn an_unset_variable_names_the_files_nearby_or_is_left_out() {
    let counted = "variable \"n\" {}\nresource \"terraform_data\" \"b\" {\n  count = var.n\n}\n";
    let folder = Folder::with(&[("a.tf", &resource("a", "var.n")), ("b.tf", counted), ("env/prod.tfvars", "n = 1")]);
    folder.run("plan").fails(&["No value for required variable", "env/prod.tfvars", "-partial"]);
    let counted = "create terraform_data.b[\"«each»\"]";
    assert_eq!(folder.actions("plan -partial"), ["create terraform_data.a", counted]);
    folder.run("plan -partial").says(&["No value was given for: var.n", "may be created"]);
    folder.write("terraform.tfstate", real_state("a"));
    assert_eq!(folder.actions("plan -partial"), [counted]);
}

#[test]
fn a_missing_module_is_left_out_and_its_objects_are_not_destroyed() {
    let import = "import {\n  to = module.net.terraform_data.b\n  id = \"b\"\n}\n";
    let folder = Folder::with(&[("a.tf", &resource("a", "module.net.id")), ("net.tf", REMOTE), ("import.tf", import)]);
    folder.write("terraform.tfstate", real_state("a").replace("\"mode\"", "\"module\": \"module.net\", \"mode\""));
    folder.run("plan").fails(&["Module not installed", "-partial"]);
    assert_eq!(folder.actions("plan -partial"), ["create terraform_data.a"]);
    folder.run("plan -partial").says(&["as not installed: module.net"]);
    folder.write("net.tf", "module \"net\" {\n  source = \"./absent\"\n}\n");
    folder.run("plan -partial").fails(&["Module not installed"]);
}

#[test]
fn installed_modules_are_used_unless_stale() {
    let manifest =
        json!({ "Modules": [{ "Key": "net", "Source": "git::file:///absent/net?ref=v2", "Dir": "data/net" }] });
    let folder = Folder::with(&[("net.tf", REMOTE), ("data/modules/modules.json", &manifest.to_string())]);
    folder.write("data/net/main.tf", format!("variable \"size\" {{}}\n{}", resource("a", "1")));
    let plan = || Run::of(folder.command("plan").env("TF_DATA_DIR", "data"), "");
    plan().exits(0).says(&["module.net.terraform_data.a will be created"]);
    folder.write("net.tf", REMOTE.replace("v2", "v3"));
    plan().fails(&["Module source has changed"]);
}

#[test]
fn a_pin_is_met_by_a_flag_or_a_file() {
    let folder = Folder::with(&[("live/main.tf", "terraform {\n  required_version = \"~> 1.5.0\"\n}\n")]);
    folder.run("-chdir=live plan").fails(&["Unsupported Terraform Core version", "-terraform-version"]);
    folder.run("-chdir=live plan -terraform-version=1.6.0").fails(&["is 1.6.0"]);
    folder.ok("-chdir=live plan -terraform-version=1.5.7");
    folder.write(".terraform-version", "1.5.7\r\n");
    folder.ok("-chdir=live plan");
}

#[test]
fn another_provider_version_makes_warnings_of_what_the_pack_lacks() {
    let main = "resource \"aws_db_instance\" \"a\" {\n  name = \"old\"\n  password = \"hunter2\"\n}\n\
        resource \"aws_opsworks_stack\" \"a\" {}\nresource \"aws_eip\" \"a\" {}\n\
        output \"vpc\" {\n  value = aws_eip.a.vpc\n}\n";
    let folder = Folder::with(&[("main.tf", main)]);
    folder.run("plan").fails(&["Unsupported argument", "Invalid resource type", "Unsupported attribute"]);
    let binary = ".terraform/providers/registry.terraform.io/hashicorp/aws/6.1.0/linux_amd64/terraform-provider-aws";
    folder.write("versions.tf", UNPACKED_AWS);
    folder.write(binary, "");
    let run = folder.run("plan").exits(0).says(&[
        "3 to add",
        "Warning: Unsupported argument",
        "Warning: Invalid resource type",
        "Warning: Unsupported attribute",
        "hashicorp/aws 6.46.0 in place of ~> 6.1.0",
        &format!("simulate provider learn {binary}"),
    ]);
    assert!(!run.stdout.contains("hunter2"), "{}", run.stdout);
}

#[test]
fn an_instance_that_sets_nothing_beyond_the_pack_is_planned_from_it() {
    let main = r#"variable "newer" { default = null }
        resource "aws_opensearch_domain" "a" {
          domain_name = "logs"
          newer       = var.newer
          encrypt_at_rest {
            enabled = true
            newer   = null
          }
          dynamic "newer_options" {
            for_each = []
            content { enabled = true }
          }
        }
        output "newer" { value = aws_opensearch_domain.a.newer_endpoint }"#;
    let (update, replace) = (["update aws_opensearch_domain.a"], ["replace aws_opensearch_domain.a"]);
    let set = &main.replace("default = null", "default = \"on\"");
    let unnamed = &main.replace("var.newer", "").replace("newer       =", "").replace("newer   = null", "");
    let unnamed = unnamed.split_once("dynamic").unwrap().0.to_owned() + "}";
    let edit = |old: &str, new: &str| {
        let versions = [("versions.tf", UNPACKED_AWS), ("old/versions.tf", UNPACKED_AWS)];
        Folder::with(&[versions[0], versions[1], ("old/main.tf", old), ("main.tf", new)])
    };
    for text in [main, set] {
        assert_eq!(edit(text, text).actions("plan -from=old"), NOTHING);
    }
    let unencrypted = edit(main, &main.replacen("true", "false", 1));
    assert_eq!(unencrypted.actions("plan -from=old"), replace);
    unencrypted.run("plan -from=old").says(&["must be replaced", "Data would be lost"]);
    for (old, new) in [(main, &**set), (set, main), (set, &unnamed), (main, &main.replace("[]", "[1]"))] {
        assert_eq!(edit(old, new).actions("plan -from=old"), update);
        edit(old, new).run("plan -from=old").says(&["this may be a replacement"]);
    }
    let applied = edit(main, main);
    applied.ok("apply -auto-approve");
    assert_eq!(applied.actions("plan"), NOTHING);

    let topic = "resource \"aws_sns_topic\" \"a\" {\n  name = \"a\"\n  newer = null\n}\n";
    let real = edit(topic, topic);
    for (newer, verdict) in [("", "No changes. Your"), ("on", "could not judge everything")] {
        let attributes = json!({ "id": "a", "arn": "a", "name": "a", "newer": newer, "tags": {}, "tags_all": {} });
        real.write("terraform.tfstate", state("aws_sns_topic", "provider.aws", attributes));
        real.run("plan").says(&[verdict]);
    }
}

#[test]
fn state_from_older_programs_and_providers_plans_no_change() {
    let main = "resource \"aws_eip\" \"a\" {\n  vpc = true\n}\n";
    let folder = Folder::with(&[("main.tf", main), ("versions.tf", UNPACKED_AWS)]);
    for provider in ["provider.aws", "provider[\"registry.opentofu.org/hashicorp/aws\"]"] {
        folder.write("terraform.tfstate", state("aws_eip", provider, json!({ "id": "eipalloc-1", "vpc": true })));
        assert_eq!(folder.actions("plan"), NOTHING);
    }
    folder.write("main.tf", main.replace("true", "false"));
    assert_eq!(folder.actions("plan"), ["update aws_eip.a"]);
    folder.write("main.tf", "resource \"aws_ecs_cluster\" \"a\" {\n  name = \"a\"\n}\n");
    let attributes =
        json!({ "id": "a", "arn": "a", "name": "a", "capacity_providers": [], "tags": {}, "tags_all": {} });
    folder.write("terraform.tfstate", state("aws_ecs_cluster", "provider.aws", attributes));
    assert_eq!(folder.actions("plan"), NOTHING);
}

#[test]
fn files_that_only_look_like_state_are_named() {
    let folder = Folder::with(&[("main.tf", ""), (".terraform/terraform.tfstate", r#"{"version":3,"backend":{}}"#)]);
    folder.run("plan").exits(0).says(&["Prior state: none"]);
    folder.run("plan -state=.terraform/terraform.tfstate").fails(&["a backend's settings"]);
    folder.write("terraform.tfstate", r#"{"serial":1,"encrypted_data":"AA=="}"#);
    folder.run("plan").fails(&["is encrypted", "tofu state pull"]);
}

#[test]
fn terragrunt_is_told_terraforms_version() {
    let version = Run::of(Folder::with(&[]).command("-version").env("TG_TF_PATH", "simulate"), "");
    assert_eq!(version.stdout, "Terraform 1.15.5\n");
}

#[test]
fn recursive_runs_sum_up_each_root_module() {
    let folder = Folder::with(&[
        ("live/a/main.tf", "variable \"n\" {}\nmodule \"m\" {\n  source = \"../../shared\"\n}\n"),
        ("live/b/main.tf", ""),
        ("modules/unused/main.tf", ""),
        ("shared/main.tf", &resource("a", "1")),
        (".terraform/modules/x/main.tf", "broken"),
    ]);
    folder.run("plan -recursive").fails(&["live/a Failed with 1 error", "2 root modules: 1 planned, 1 failed."]);
    folder.run("plan -recursive -var n=1 -detailed-exitcode").exits(2).says(&["live/a 1 to add", "live/b 0 to add"]);
    folder.run("plan -recursive -partial").exits(0).says(&["Left out: 1 variable."]);
    folder.run("validate -recursive").exits(0).says(&["2 root modules: 2 valid"]);
}

#[test]
fn generated_stubs_load_and_stay_guesses_until_filled_in() {
    let data = |name| format!("data \"aws_secretsmanager_secret_version\" \"{name}\" {{\n  secret_id = \"a\"\n}}\n");
    let counted = "resource \"terraform_data\" \"a\" {\n  \
        count = length(nonsensitive(data.aws_secretsmanager_secret_version.used.secret_string))\n}\n";
    let folder = Folder::with(&[("main.tf", &[data("used"), data("idle"), counted.into()].concat())]);
    folder.ok("plan -generate-mocks-out=a.tfmock.hcl");
    let stubs = folder.read("a.tfmock.hcl");
    assert!(!stubs.contains("idle"), "{stubs}");
    folder.run("plan -generate-mocks-out=a.tfmock.hcl").fails(&["may be created", "already exists"]);
    folder.write("a.tfmock.hcl", stubs.replace("# secret_string = \"\"", "secret_string = \"x\""));
    assert_eq!(folder.actions("plan"), ["create terraform_data.a[0]"]);
}

#[test]
fn selecting_a_workspace_leaves_terraforms_selection_alone() {
    let folder = Folder::with(&[("main.tf", "output \"w\" {\n  value = terraform.workspace\n}\n")]);
    folder.write("terraform.tfstate.d/prod/terraform.tfstate", "");
    folder.run("workspace select test").fails(&["doesn't exist"]);
    folder.run("workspace new ../out").fails(&["Invalid workspace name"]);
    folder.ok("workspace new test");
    assert_eq!(folder.ok("workspace list"), "  default\n  prod\n* test\n");
    folder.run("plan").says(&["w = \"test\""]);
    assert!(!folder.path(".terraform").exists() && !folder.path("terraform.tfstate.d/test").exists());
    folder.write(".terraform/environment", "prod");
    assert_eq!(folder.ok("workspace show"), "prod\n");
}

#[test]
fn a_block_of_a_provider_with_no_pack_may_have_more_attributes() {
    let main =
        "resource \"other_thing\" \"a\" {\n  inner {}\n}\noutput \"o\" {\n  value = other_thing.a.inner[0].made\n}\n";
    Folder::with(&[("main.tf", main)]).run("plan").exits(0).says(&["1 to add", "o = (known after apply)"]);
}

#[test]
fn instances_that_may_exist_in_unread_state_are_not_judged() {
    let counted = "resource \"terraform_data\" \"b\" {\n  count = length(terraform_data.a.id)\n}\n";
    let folder = Folder::with(&[("a.tf", &resource("a", "1")), ("b.tf", counted)]);
    folder.run("plan -partial").fails(&["Invalid count argument"]);
    folder.write("backend.tf", "terraform {\n  backend \"s3\" {}\n}\n");
    folder.run("plan").fails(&["Invalid count argument"]);
    folder.run("plan -partial").exits(0).says(&["count not judged", "1 to add"]);
    assert_eq!(folder.actions("plan -partial -from=."), NOTHING);
}

#[test]
fn a_stray_each_in_a_dynamic_block_matters_only_when_it_has_elements() {
    let main = "resource \"other_thing\" \"a\" {\n  dynamic \"b\" {\n    for_each = []\n    content {\n      c = each.key\n    }\n  }\n}\n";
    Folder::with(&[("main.tf", main)]).ok("plan");
    Folder::with(&[("main.tf", &main.replace("[]", "[1]"))]).run("plan").fails(&["in context without for_each"]);
}

#[test]
fn with_no_pack_a_block_may_be_a_lone_object_and_a_null_argument_may_be_filled_in() {
    let machine = "resource \"acme_machine\" \"m\" {\n  network {\n    name = \"lan\"\n    address = null\n  }\n}\n";
    let reads =
        "[acme_machine.m.network.name, acme_machine.m.network[0].name, \"${acme_machine.m.network[0].address}/32\"]";
    let folder = Folder::with(&[("m.tf", machine), ("o.tf", &format!("output \"o\" {{\n  value = {reads}\n}}\n"))]);
    folder.run("plan").exits(0).says(&["+ \"lan\", + \"lan\", + (known after apply),"]);
}

#[test]
fn an_import_may_name_its_object_by_identity_or_by_an_unknown_id() {
    let import = |how: &str| format!("import {{\n  to = aws_s3_bucket.b\n  {how}\n}}\n");
    let bucket = "variable \"id\" {}\nresource \"aws_s3_bucket\" \"b\" {\n  bucket = \"logs\"\n}\n";
    let folder = Folder::with(&[("b.tf", bucket), ("i.tf", &import("identity = { bucket = \"logs\" }"))]);
    assert_eq!(folder.actions("plan -partial"), ["import aws_s3_bucket.b"]);
    folder.run("plan -partial -json").says(&[r#""importing":{"identity":{"account_id":null,"bucket":"logs","#]);
    folder.write("i.tf", import("identity = { bucket = \"other\" }"));
    assert_eq!(folder.actions("plan -partial"), ["replace aws_s3_bucket.b"]);
    folder.write("i.tf", import("id = var.id"));
    assert_eq!(folder.actions("plan -partial"), ["import aws_s3_bucket.b"]);
}

#[test]
fn the_targets_that_a_move_needs_are_quoted_for_the_shell() {
    let keyed = "resource \"terraform_data\" \"b\" {\n  for_each = toset([\"it's\"])\n}\n";
    let moved = "moved {\n  from = terraform_data.a\n  to = terraform_data.b[\"it's\"]\n}\n";
    let folder = Folder::with(&[("b.tf", keyed), ("moved.tf", moved), ("terraform.tfstate", &real_state("a"))]);
    folder.run("plan -target=terraform_data.a").fails(&[r#"-target='terraform_data.b["it'\''s"]'"#]);
}

#[test]
fn state_that_older_programs_really_wrote_plans_no_change() {
    let recorded = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/older-state");
    for program in ["terraform-0.12.31", "terraform-0.13.7", "opentofu-1.11.5"] {
        let plan = format!("'-chdir={recorded}' plan -state={program}.tfstate");
        assert_eq!(Folder::with(&[]).actions(&plan), NOTHING, "{program}");
    }
}

#[test]
fn made_up_ids_stay_the_same_between_releases() {
    let main = "resource \"terraform_data\" \"a\" {}\noutput \"o\" {\n  value = [terraform_data.a.id, uuid()]\n}\n";
    let ids = ["03a96f43-42d0-0b60-a79b-74f613ddff9c", "459ec758-b6ac-60bd-736b-b82652816a23"];
    Folder::with(&[("main.tf", main)]).run("apply -auto-approve").says(&ids);
}
