//! Flags, exit codes, the choice of prior state, and output that cannot be written.

use std::fs;

use crate::folder::{Folder, NOTHING, Run, real_state, resource};

const ECHO: &str = "variable \"a\" {\n  default = \"default\"\n}\noutput \"a\" {\n  value = var.a\n}\n";

fn first_line(run: Run) -> String {
    run.exits(0).stdout.lines().next().unwrap().into()
}

#[test]
fn the_last_variable_flag_wins() {
    let folder = Folder::with(&[("main.tf", ECHO), ("a.tfvars", "a = \"file\"")]);
    folder.run("plan -var a=flag -var-file a.tfvars").says(&["a = \"file\""]);
    folder.run("plan --var-file=a.tfvars --var=a=flag").says(&["a = \"flag\""]);
    Run::of(folder.command("plan").env("TF_CLI_ARGS_plan", "-var 'a=two words'"), "").says(&["a = \"two words\""]);
}

#[test]
fn exit_codes_are_terraforms() {
    let folder = Folder::with(&[("main.tf", &resource("a", "1"))]);
    let run =
        folder.run("plan -input=false -lock=false -lock-timeout=5s -refresh=false -parallelism 3 -compact-warnings");
    assert!(!run.exits(0).stdout.contains('\x1b'), "colour with no terminal");
    folder.run("plan -detailed-exitcode").exits(2);
    folder.write("terraform.tfstate", real_state("a"));
    folder.run("plan -detailed-exitcode").exits(0).says(&["No changes"]);
    folder.run("plan -detailed-exitcode -nonsense").fails(&["nonsense"]);
    folder.run("plan -json=perhaps").fails(&["true or false"]);
    folder.run("plan -refresh-only").fails(&["Not supported by simulate", "-refresh-only"]);
    folder.run("").fails(&["Usage"]);
    folder.run("plan -help").exits(0).says(&["Usage"]);
    folder.run("version").exits(0).says(&[simulate::TERRAFORM_VERSION]);
}

#[test]
fn chdir_moves_every_path_but_the_working_directory() {
    let config = "output \"is_elsewhere\" {\n  value = abspath(path.root) == \"${path.cwd}/inner\"\n}\n";
    let folder = Folder::with(&[("inner/main.tf", config)]);
    folder.run("-chdir=inner plan -out=saved").exits(0).says(&["is_elsewhere = true"]);
    assert!(folder.path("inner/saved").exists());
    folder.run("-chdir=absent plan").fails(&["absent"]);
}

#[test]
fn prior_state_is_the_first_that_is_at_hand() {
    let folder = Folder::with(&[("main.tf", &resource("a", "1")), ("before/main.tf", &resource("early", "1"))]);
    assert_eq!(first_line(folder.run("plan")), "Prior state: none");
    folder.write("terraform.tfstate", real_state("a"));
    assert_eq!(first_line(folder.run("plan")), "Prior state: terraform.tfstate (read only)");
    folder.ok("apply -auto-approve");
    assert_eq!(first_line(folder.run("plan")), "Prior state: mock state in .simulate/default.json");
    let piped = Run::of(&mut folder.command("plan -state -"), &real_state("piped"));
    assert_eq!(
        first_line(piped.says(&["terraform_data.piped will be destroyed"])),
        "Prior state: standard input (read only)"
    );
    assert_eq!(
        folder.actions("plan -from=before -state=terraform.tfstate"),
        ["create terraform_data.a", "delete terraform_data.early"]
    );
}

#[test]
fn each_workspace_has_its_own_state() {
    let folder = Folder::with(&[
        ("main.tf", "output \"name\" {\n  value = terraform.workspace\n}\n"),
        ("terraform.tfstate.d/blue/terraform.tfstate", &real_state("blue")),
        ("terraform.tfstate.d/green/terraform.tfstate", &real_state("green")),
        (".terraform/environment", "blue"),
    ]);
    folder.run("plan").says(&["name = \"blue\"", "terraform_data.blue will be destroyed"]);
    let in_workspace = |name: &str, line: &str| Run::of(folder.command(line).env("TF_WORKSPACE", name), "");
    in_workspace("green", "apply -auto-approve").exits(0).says(&["terraform_data.green", ".simulate/green.json"]);
    assert_eq!(folder.ok("state list"), "terraform_data.blue\n");
    in_workspace("../terraform", "apply -auto-approve").fails(&["Invalid workspace name"]);
}

#[test]
fn a_local_backend_is_read_and_a_remote_one_is_not() {
    let folder = Folder::with(&[("main.tf", &resource("a", "1")), ("kept/here.json", &real_state("a"))]);
    folder.write("backend.tf", "terraform {\n  backend \"local\" {\n    path = \"kept/here.json\"\n  }\n}\n");
    assert_eq!(folder.actions("plan"), NOTHING);
    folder.write("backend.tf", "terraform {\n  backend \"s3\" {}\n}\n");
    assert_eq!(first_line(folder.run("plan")), "Prior state: none (remote state in the s3 backend was not read)");
    folder.run("state list").exits(0).says(&["Remote state was not read"]);
    assert!(!folder.ok("plan -state=kept/here.json").contains("not read"));
}

#[test]
fn a_saved_plan_is_shown_as_it_was_made() {
    let folder = Folder::with(&[("main.tf", &resource("a", "1"))]);
    let printed = folder.ok("plan -out=saved");
    fs::remove_file(folder.path("main.tf")).unwrap();
    let shown = folder.ok("show saved");
    assert!(shown.contains("terraform_data.a will be created") && printed.contains(&shown), "{shown}");
}

#[test]
fn out_never_overwrites_configuration_or_state() {
    let (config, state) = (resource("a", "2"), real_state("a"));
    let folder = Folder::with(&[("main.tf", &config), ("terraform.tfstate", &state), ("backup", &state)]);
    for name in ["main.tf", "new.tf", "terraform.tfstate", "backup", ".simulate/default.json"] {
        folder.run(&format!("plan -out={name}")).fails(&["Failed to write plan file"]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("main.tf", folder.path("link")).unwrap();
        folder.run("plan -out=link").fails(&["Failed to write plan file"]);
    }
    assert_eq!(["main.tf", "terraform.tfstate", "backup"].map(|name| folder.read(name)), [&*config, &*state, &*state]);
    folder.run("plan -out=absent/saved").fails(&["absent/saved"]);
    folder.ok("plan -out=saved");
    folder.ok("plan -out=saved");
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = Folder::with(&[("main.tf", &resource("a", "1"))]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Run::of(folder.command("plan -detailed-exitcode").stdout(writer), "").exits(2).stderr, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::with(&[("main.tf", &resource("a", "1"))]);
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    Run::of(folder.command("plan").stdout(full), "").fails(&["Failed to write output"]);
}

#[test]
fn the_console_evaluates_every_line() {
    let folder = Folder::with(&[]);
    let run = Run::of(&mut folder.command("console"), "1 + 1\r\n\nnope\nupper(\"a\")\nexit\n3\n");
    assert_eq!(run.exits(1).says(&["Error: Invalid reference"]).stdout, "2\n\"A\"\n");
}

#[test]
fn validate_needs_no_variable() {
    let folder = Folder::with(&[("main.tf", "variable \"a\" {}\n")]);
    folder.run("validate").exits(0).says(&["Success!"]);
    folder.run("init -backend=false -input=false").exits(0);
    folder.write("more.tf", resource("a", "var.b"));
    let answer: serde_json::Value = serde_json::from_str(&folder.run("validate -json").exits(1).stdout).unwrap();
    assert_eq!(answer["valid"], false);
    assert_eq!(answer["diagnostics"][0]["range"]["filename"], "more.tf");
}

#[test]
fn work_on_a_large_collection_is_reused_only_for_the_same_inputs() {
    let main = r#"
locals {
  lists = [range(40), range(100, 140)]
}

module "each" {
  count   = 4
  source  = "./each"
  numbers = local.lists[floor(count.index / 2)]
  index   = count.index
}

output "picked" {
  value = join(" ", module.each[*].picked)
}
"#;
    let each = r#"
variable "numbers" {
  type = list(string)
}

variable "index" {}

output "picked" {
  value = "${reverse(var.numbers)[0]}/${element(var.numbers, var.index)}"
}
"#;
    let folder = Folder::with(&[("main.tf", main), ("each/main.tf", each)]);
    folder.run("plan").exits(0).says(&[r#"picked = "39/0 39/1 139/102 139/103""#]);
}
