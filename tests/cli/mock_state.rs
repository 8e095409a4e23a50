//! `apply`, `destroy`, `output`, `show` and `state`, and the safety of the file that they share.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::folder::{Folder, NOTHING, Run, real_state, resource};

const STATE: &str = ".simulate/default.json";
const OUTPUTS: &str = "output \"id\" {\n  value = terraform_data.a.id\n}\noutput \"list\" {\n  value = [1]\n}\n";

fn counted(name: &str, count: usize) -> String {
    format!("resource \"terraform_data\" \"{name}\" {{\n  count = {count}\n}}\n")
}

#[test]
fn apply_settles_and_destroy_empties() {
    let folder = Folder::with(&[("main.tf", &resource("a", "1")), ("outputs.tf", OUTPUTS)]);
    folder.run("apply -auto-approve").exits(0).says(&["1 added, 0 changed, 0 destroyed", "Nothing real"]);
    folder.run("plan -detailed-exitcode").exits(0);
    let id = folder.ok("output -raw id");
    assert_eq!(folder.ok("output id"), format!("\"{id}\"\n"));
    assert_eq!(folder.ok("output -json list"), "[1]\n");
    assert_eq!(folder.ok(&format!("state list -id={id}")), "terraform_data.a\n");
    assert_eq!(folder.ok("state list -id=other"), "");
    for line in ["show", "show -json", "state show terraform_data.a", &format!("show {STATE}")] {
        folder.run(line).exits(0).says(&["terraform_data.a", &id]);
    }
    folder.run("output -raw list").fails(&["Unsupported value for raw output"]);
    folder.run("output lst").fails(&["Did you mean \"list\"?"]);

    folder.ok("apply -auto-approve -replace=terraform_data.a");
    assert_ne!(folder.ok("output -raw id"), id);
    folder.run("destroy -auto-approve").exits(0).says(&["1 destroyed"]);
    assert_eq!(folder.ok("show"), "No state.\n");
}

#[test]
fn only_yes_approves() {
    let folder = Folder::with(&[("main.tf", &resource("a", "1"))]);
    Run::of(&mut folder.command("apply"), "y\n").fails(&["Apply cancelled"]);
    folder.run("apply").fails(&["-auto-approve"]);
    folder.run("apply -json").fails(&["auto-approve required"]);
    assert!(!folder.path(STATE).exists());
    Run::of(&mut folder.command("apply"), "yes\r\n").exits(0);
    assert_eq!(folder.ok("state list"), "terraform_data.a\n");
}

#[test]
fn a_saved_plan_applies_once_and_only_as_it_was_made() {
    let config = format!("variable \"a\" {{}}\n{}", resource("a", "[var.a, plantimestamp()]"));
    let folder = Folder::with(&[("main.tf", &config)]);
    folder.ok("plan -var a=given -out=saved");
    folder.run("apply -var a=other saved").fails(&["Saved plan is stale"]);
    folder.run("apply -destroy saved").fails(&["flags of a saved plan"]);
    folder.write("more.tf", resource("b", "1"));
    folder.run("apply saved").fails(&["Saved plan is stale", "configuration"]);
    folder.write("more.tf", "");
    folder.ok("apply saved");
    folder.run("state show terraform_data.a").says(&["\"given\""]);
    folder.run("apply saved").fails(&["Saved plan is stale", "state has changed"]);
}

#[test]
fn real_state_seeds_mock_state_and_is_never_written() {
    let folder = Folder::with(&[
        ("main.tf", &(resource("a", "1") + &resource("b", "1"))),
        ("terraform.tfstate", &real_state("a")),
    ]);
    folder.git("init -q");
    folder.run("apply -auto-approve").exits(0).says(&["1 added"]);
    folder.run("state show terraform_data.a").says(&["real-id"]);
    folder.run("plan").exits(0).says(&["Mock state hides the real state", "terraform.tfstate"]);
    for line in ["state rm terraform_data.a", "destroy -auto-approve", "apply -auto-approve -state=terraform.tfstate"] {
        folder.ok(line);
    }
    assert_eq!(folder.read("terraform.tfstate"), real_state("a"));
    assert_eq!(folder.git("status --porcelain"), "?? main.tf\n?? terraform.tfstate\n");
}

#[test]
fn provisioners_are_not_run() {
    let config =
        "resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" {\n    command = \"touch ran\"\n  }\n}\n";
    let folder = Folder::with(&[("main.tf", config)]);
    folder.run("apply -auto-approve").exits(0).says(&["Provisioners were not run"]);
    assert!(!folder.path("ran").exists());
}

fn waiting_for(condition: &str) -> Folder {
    let lifecycle =
        format!("lifecycle {{\n postcondition {{\n condition = {condition}\n error_message = \"Not so.\"\n }}\n}}");
    let config =
        format!("resource \"terraform_data\" \"a\" {{\n{lifecycle}\n}}\n{}", resource("b", "terraform_data.a.id"));
    Folder::with(&[("main.tf", &config)])
}

#[test]
fn a_failed_postcondition_stops_dependents_and_keeps_what_was_done() {
    let folder = waiting_for("length(self.id) == 1");
    folder.run("apply -auto-approve").fails(&["Resource postcondition failed", "Not so."]);
    assert_eq!(folder.ok("state list"), "terraform_data.a\n");
}

#[test]
fn assume_apply_decides_conditions_in_memory() {
    let folder = waiting_for("length(self.id) == 36");
    folder.run("plan -assume-apply").exits(0).says(&["terraform_data.a: the postcondition at main.tf:4 passes"]);
    assert!(!folder.path(".simulate").exists());
    let folder = waiting_for("length(self.id) == 1");
    folder.ok("plan");
    folder.run("plan -assume-apply").fails(&["the postcondition at main.tf:4 fails", "Not so."]);
}

#[test]
fn moving_and_removing() {
    let call = "module \"m\" {\n  source = \"./m\"\n  count = 2\n}\n";
    let folder = Folder::with(&[
        ("main.tf", &(counted("many", 2) + &resource("one", "1") + call)),
        ("m/main.tf", &resource("x", "1")),
    ]);
    folder.ok("apply -auto-approve");
    let before = folder.read(STATE);
    folder.run("state mv -dry-run terraform_data.one terraform_data.two").exits(0).says(&["Would move"]);
    folder.run("state mv terraform_data.one terraform_data.many[1]").fails(&["already has terraform_data.many[1]"]);
    folder.run("state mv terraform_data.many terraform_data.new[0]").fails(&["name one of its instances"]);
    folder.run("state mv terraform_data.one null_resource.one").fails(&["one type"]);
    folder.run("state mv terraform_data.one module.one").fails(&["both must be modules"]);
    folder.run("state rm terraform_data.one terraform_data.mny").fails(&["nothing at terraform_data.mny"]);
    assert_eq!(folder.read(STATE), before);

    folder.ok("state mv terraform_data.many terraform_data.all");
    folder.ok("state mv terraform_data.one 'terraform_data.keyed[\"a\"]'");
    folder.ok("state mv module.m[0] module.outer.module.only");
    folder.ok("state mv module.m module.n");
    folder.ok("state rm terraform_data.all[0]");
    assert_eq!(
        folder.ok("state list").lines().collect::<Vec<_>>(),
        [
            "terraform_data.all[1]",
            "terraform_data.keyed[\"a\"]",
            "module.n[1].terraform_data.x",
            "module.outer.module.only.terraform_data.x"
        ]
    );
    assert_eq!(folder.ok("state list module.n"), "module.n[1].terraform_data.x\n");
}

#[test]
fn one_writer_at_a_time_and_a_kill_releases_the_lock() {
    let folder = Folder::with(&[("main.tf", &resource("a", "1"))]);
    let mut asking = folder.command("apply").spawn().unwrap();
    let mut printed = BufReader::new(asking.stdout.take().unwrap()).lines();
    assert!(printed.any(|line| line.unwrap().contains("Only 'yes' approves")));
    folder.run("apply -auto-approve").fails(&["Error acquiring the state lock"]);
    folder.run("state rm terraform_data.a").fails(&["Error acquiring the state lock"]);
    folder.ok("plan");
    asking.kill().unwrap();
    asking.wait().unwrap();
    folder.ok("apply -auto-approve");
}

#[test]
fn a_kill_while_writing_leaves_the_old_state_or_the_new() {
    let folder = Folder::with(&[("main.tf", &counted("a", 300))]);
    folder.ok("apply -auto-approve");
    let old = folder.read(STATE);
    folder.write("main.tf", counted("a", 400));
    let footprint = || {
        let size = std::fs::metadata(folder.path(STATE)).map(|metadata| metadata.len()).ok();
        (std::fs::read_dir(folder.path(".simulate")).unwrap().count(), size)
    };
    for _ in 0..5 {
        folder.write(STATE, &old);
        let untouched = footprint();
        let mut child = folder.command("apply").stdout(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"yes\n").unwrap();
        // The kill comes at the first sign of writing.
        while footprint() == untouched && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(matches!(folder.ok("state list").lines().count(), 300 | 400));
    }
}

#[test]
fn version_1_always_opens_and_a_newer_version_is_refused() {
    let stored = include_str!("../../testdata/mock-state/version-1.json");
    let folder = Folder::with(&[("main.tf", include_str!("../../testdata/mock-state/main.tf")), (STATE, stored)]);
    assert_eq!(folder.actions("plan"), NOTHING);
    assert_eq!(folder.ok("state list"), "aws_vpc.main\nterraform_data.site[\"blue\"]\n");
    assert_eq!(folder.ok("output"), "range = \"10.0.0.0/16\"\ntoken = <sensitive>\n");
    folder.write(STATE, stored.replace("\"simulate_mock_state\": 1", "\"simulate_mock_state\": 2"));
    folder.run("apply -auto-approve").fails(&[STATE, "version 2"]);
    folder.write(STATE, &stored[..stored.len() / 2]);
    folder.run("plan").fails(&[STATE, "damaged"]);
}
