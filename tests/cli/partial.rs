//! What `-partial` leaves out because only the pipeline or the account has it.

use crate::folder::{Folder, Run, resource};

const BACKEND: &str = "terraform {\n  backend \"s3\" {}\n}\n";
const ZONES: &str = "data \"aws_availability_zones\" \"all\" {}\n";

#[test]
fn an_expression_that_fails_on_mock_data_is_left_out() {
    let position = "index(data.aws_availability_zones.all.names, \"moon-1a\")";
    let folder = Folder::with(&[("zones.tf", ZONES), ("a.tf", &resource("a", position))]);
    folder.run("plan").fails(&["no element equals the value", "from mock data"]);
    folder.run("plan -partial").exits(0).says(&["Warning: Error in function call", "terraform_data.a will be created"]);
    folder.write("a.tf", resource("a", &format!("try({position}, \"absent\")")));
    folder.run("plan -partial").exits(0).says(&["triggers_replace = \"absent\""]);
    folder.write("a.tf", resource("a", "index([\"a\"], terraform.workspace)"));
    folder.run("plan -partial").fails(&["no element equals the value"]);
}

#[test]
fn mock_data_beside_an_error_is_no_excuse_for_it() {
    let zone = "data.aws_availability_zones.all.names[0]";
    for value in ["\"${ZONE}${null}\"", "[ZONE, [][0]]", "{ a = [][0], b = ZONE }", "format(\"%s%s\", ZONE, [][0])"] {
        let value = value.replace("ZONE", zone);
        Folder::with(&[("zones.tf", ZONES), ("a.tf", &resource("a", &value))])
            .run("plan -partial")
            .fails(&["Error: Invalid"]);
    }
}

#[test]
fn a_condition_that_fails_on_mock_data_is_a_warning() {
    let output = "output \"o\" {\n  value = 1\n  precondition {\n    condition = length(data.aws_availability_zones.all.names) > 50\n    error_message = \"Too few.\"\n  }\n}\n";
    let folder = Folder::with(&[("zones.tf", ZONES), ("o.tf", output)]);
    folder.run("plan").fails(&["Error: Module output value precondition failed"]);
    folder.run("plan -partial").exits(0).says(&["Warning: Module output value precondition failed", "Too few."]);
}

#[test]
fn the_hash_of_an_unbuilt_archive_is_left_out_but_a_missing_template_is_an_error() {
    let folder = Folder::with(&[("a.tf", &resource("a", "filebase64sha256(\"build/app.zip\")"))]);
    folder.run("plan").fails(&["there is no file"]);
    assert_eq!(folder.actions("plan -partial"), ["create terraform_data.a"]);
    folder.write("a.tf", resource("a", "file(\"policy.json\")"));
    folder.run("plan -partial").fails(&["there is no file"]);
}

#[test]
fn the_workspace_is_unknown_only_if_the_default_one_fails() {
    let folder =
        Folder::with(&[("backend.tf", BACKEND), ("a.tf", &resource("a", "{ prod = 3 }[terraform.workspace]"))]);
    folder.run("plan").fails(&["Invalid index"]);
    folder.run("plan -partial").exits(0).says(&["takes as unknown: terraform.workspace"]);
    Run::of(folder.command("plan -partial").env("TF_WORKSPACE", "prod"), "").exits(0).says(&["triggers_replace = 3"]);
    Run::of(folder.command("plan -partial").env("TF_WORKSPACE", "test"), "").fails(&["Invalid index"]);
    folder.write("a.tf", resource("a", "terraform.workspace"));
    folder.run("plan -partial").exits(0).says(&["triggers_replace = \"default\""]);
}

#[test]
fn an_encrypted_variables_file_is_left_out() {
    let folder = Folder::with(&[("v.tf", "variable \"key\" {}\n"), ("a.tf", &resource("a", "var.key"))]);
    folder.write("terraform.tfvars", b"\0GITCRYPT\0\xff\xfe");
    folder.run("plan").fails(&["encrypted with git-crypt", "-partial"]);
    folder.run("plan -partial").exits(0).says(&["Variables file left out", "No value was given for: var.key"]);
}

#[cfg(unix)]
#[test]
fn a_variables_file_that_links_to_nothing_is_left_out() {
    let folder = Folder::with(&[("a.tf", &resource("a", "1"))]);
    std::os::unix::fs::symlink("../common.auto.tfvars", folder.path("common.auto.tfvars")).unwrap();
    folder.run("plan").fails(&["common.auto.tfvars is a link to a file that is not there"]);
    assert_eq!(folder.actions("plan -partial"), ["create terraform_data.a"]);
}

#[test]
fn a_provider_alias_with_no_block_gets_default_settings() {
    let folder = Folder::with(&[("a.tf", "resource \"aws_sns_topic\" \"a\" {\n  provider = aws.logs\n}\n")]);
    folder.run("plan").fails(&["Provider configuration not present"]);
    folder.run("plan -partial").exits(0).says(&["aws_sns_topic.a will be created", "stand in, for: aws.logs"]);
}
