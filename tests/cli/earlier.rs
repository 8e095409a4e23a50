//! `plan -from`, against folders and real git repositories.

use crate::folder::{Folder, NOTHING, resource};

const SIZED: &str = "variable \"size\" {\n  default = \"small\"\n}\nresource \"terraform_data\" \"a\" {\n  triggers_replace = var.size\n}\n";
const REPLACED: [&str; 1] = ["replace terraform_data.a"];

fn commit(folder: &Folder) {
    folder.git("add -A");
    folder.git("commit -q -m change");
}

/// With `files` committed on main, and another branch checked out.
fn repository(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.git("init -q -b main");
    commit(&folder);
    folder.git("checkout -q -b work");
    folder
}

#[test]
fn modules_files_and_variables_come_from_the_commit() {
    let root = format!(
        "{SIZED}module \"m\" {{\n  source = \"../../modules/m\"\n}}\n{}",
        resource("place", "abspath(path.module)")
    );
    let module = resource("code", "1")
        + &resource("data", "[for f in fileset(path.module, \"*.txt\") : file(\"${path.module}/${f}\")]");
    let folder = repository(&[
        ("envs/prod/main.tf", &root),
        ("envs/prod/prod.tfvars", "size = \"medium\""),
        ("modules/m/main.tf", &module),
        ("modules/m/a b.txt", "old"),
    ]);
    let plan = "-chdir=envs/prod plan -from=main -var-file=prod.tfvars";
    assert_eq!(folder.actions(plan), NOTHING);
    folder.write("envs/prod/prod.tfvars", "size = \"large\"");
    folder.write("modules/m/main.tf", module.replace("= 1", "= 2"));
    folder.write("modules/m/a b.txt", "new");
    let status = folder.git("status --porcelain --ignored");
    assert_eq!(
        folder.actions(plan),
        ["replace terraform_data.a", "replace module.m.terraform_data.code", "replace module.m.terraform_data.data"]
    );
    assert_eq!(folder.git("status --porcelain --ignored"), status);
    folder.run(plan).says(&["Prior state: a mock apply of main (commit"]);
}

#[test]
fn ignored_files_serve_both_sides_and_new_ones_do_not() {
    let folder = repository(&[("main.tf", SIZED), (".gitignore", "terraform.tfvars\n")]);
    folder.write("terraform.tfvars", "size = \"large\"");
    assert_eq!(folder.actions("plan -from=main"), NOTHING);
    folder.write("given.tfvars", "size = \"huge\"");
    assert_eq!(folder.actions("plan -from=main -var-file=given.tfvars"), NOTHING);
    folder.write("new.auto.tfvars", "size = \"huge\"");
    assert_eq!(folder.actions("plan -from=main"), REPLACED);
}

#[cfg(unix)]
#[test]
fn links_are_followed_within_the_commit() {
    let folder = Folder::with(&[("common/a.tf", &resource("a", "1")), ("root/main.tf", "")]);
    std::os::unix::fs::symlink("../common/a.tf", folder.path("root/a.tf")).unwrap();
    folder.git("init -q -b main");
    commit(&folder);
    folder.write("common/a.tf", resource("a", "2"));
    assert_eq!(folder.actions("-chdir=root plan -from=main"), REPLACED);
}

#[test]
fn a_folder_that_the_commit_lacks_is_all_new() {
    let folder = repository(&[("README", "")]);
    folder.write("new/main.tf", SIZED);
    assert_eq!(folder.actions("-chdir=new plan -from=main -var size=large"), ["create terraform_data.a"]);
}

#[test]
fn three_dots_mean_the_merge_base() {
    let folder = repository(&[("main.tf", &resource("a", "1"))]);
    folder.git("checkout -q main");
    folder.write("later.tf", resource("later", "1"));
    commit(&folder);
    folder.git("checkout -q work");
    assert_eq!(folder.actions("plan -from=main"), ["delete terraform_data.later"]);
    assert_eq!(folder.actions("plan -from=main..."), NOTHING);
}

#[test]
fn places_that_cannot_be_found() {
    let folder = repository(&[("main.tf", &resource("a", "1")), ("docs/README", "")]);
    folder.run("plan -from=mian").fails(&["\"mian\" is neither a folder nor a commit"]);
    for place in ["--all", "--output=written", "main...--all", "^main", "main..work", "''"] {
        folder.run(&format!("plan -from={place}")).fails(&["Invalid -from option"]);
    }
    folder.run("plan -from=docs").fails(&["No configuration files", "earlier side"]);
    folder.git("branch docs");
    folder.run("plan -from=docs").fails(&["both a folder and a git revision"]);
    Folder::with(&[("main.tf", "")]).run("plan -from=main").fails(&["not a folder", "git"]);

    folder.write("main.tf", resource("a", "2"));
    commit(&folder);
    folder.git(&format!("clone -q --depth=1 file://{} shallow", folder.path("").display()));
    folder.run("-chdir=shallow plan -from=HEAD~1").fails(&["shallow clone", "--unshallow"]);
}

#[test]
fn flags_reach_the_right_sides() {
    let folder = Folder::with(&[("main.tf", SIZED), ("before/main.tf", SIZED), ("old.tfvars", "size = \"tiny\"")]);
    folder.write("new.tf", "variable \"added\" {\n  default = 1\n}\n");
    assert_eq!(folder.actions("plan -from=before -var size=large -var added=2"), NOTHING);
    assert_eq!(folder.actions("plan -from=before -from-var-file=old.tfvars -var size=large"), REPLACED);
    assert_eq!(folder.actions("plan -from-var size=tiny"), REPLACED);
    assert_eq!(folder.actions("plan -from=before -replace=terraform_data.a"), REPLACED);
    assert_eq!(folder.actions("plan -from=before -destroy"), ["delete terraform_data.a"]);
    folder.run("plan -from=before -from-var added=2").fails(&["undeclared variable", "earlier side"]);
    folder.write("before/terraform.tfvars", "size = \"tiny\"");
    assert_eq!(folder.actions("plan -from=before"), REPLACED);
}

#[test]
fn mocks_serve_both_sides() {
    let config =
        format!("data \"aws_ami\" \"a\" {{\n  owners = [\"self\"]\n}}\n{}", resource("a", "data.aws_ami.a.id"));
    let mock = "mock_data \"aws_ami\" {\n  defaults = { id = \"ami-1\" }\n}\n";
    let folder = Folder::with(&[("main.tf", &config), ("before/main.tf", &config), ("given.hcl", mock)]);
    assert_eq!(folder.actions("plan -from=before -mocks=given.hcl"), NOTHING);
    folder.write("beside.tfmock.hcl", mock);
    assert_eq!(folder.actions("plan -from=before"), NOTHING);
}

#[test]
fn the_earlier_side_is_applied_in_as_many_rounds_as_it_needs() {
    let keyed_by = |name: &str, other: &str| {
        format!("resource \"terraform_data\" \"{name}\" {{\n  for_each = toset({other})\n}}\n")
    };
    let config =
        resource("a", "1") + &keyed_by("b", "[terraform_data.a.id]") + &keyed_by("c", "values(terraform_data.b)[*].id");
    let folder = Folder::with(&[("main.tf", &config)]);
    folder.run("plan").fails(&["Invalid for_each argument"]);
    assert_eq!(folder.actions("plan -from=."), NOTHING);
    folder.write("never.tf", keyed_by("never", "[timestamp()]"));
    folder.run("plan -from=.").fails(&["Invalid for_each argument", "earlier side"]);
}

#[test]
fn a_remote_module_is_never_assumed_equal() {
    let call = |version: &str| format!("module \"m\" {{\n  source = \"acme/m/aws\"\n  version = \"{version}\"\n}}\n");
    let install = |folder: &Folder, root: &str, version: &str| {
        let module = format!(
            r#"{{"Key":"m","Source":"registry.terraform.io/acme/m/aws","Version":"{version}","Dir":".terraform/modules/m"}}"#
        );
        folder.write(&format!("{root}/.terraform/modules/modules.json"), format!(r#"{{"Modules":[{module}]}}"#));
        folder.write(&format!("{root}/.terraform/modules/m/main.tf"), resource("a", &format!("\"{version}\"")));
    };
    let folder = repository(&[("main.tf", &call("~> 1.0")), ("before/main.tf", &call("1.0.0"))]);
    install(&folder, ".", "1.5.0");
    assert_eq!(folder.actions("plan -from=main"), NOTHING);
    folder.write("main.tf", call("~> 1.5"));
    folder.run("plan -from=main").fails(&["same source and version", "earlier side"]);
    folder.run("plan -from=before").fails(&["not at hand", "earlier side"]);
    install(&folder, "before", "1.0.0");
    assert_eq!(folder.actions("plan -from=before"), ["replace module.m.terraform_data.a"]);
}
