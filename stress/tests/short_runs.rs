//! A short seeded run of each check that needs no Terraform.

use std::process::Command;

fn passes(arguments: &[&str]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_simulate-stress"));
    let output = command.args(arguments).current_dir(env!("CARGO_TARGET_TMPDIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

#[test]
fn laws_hold() {
    passes(&["laws", "100"]);
}

#[test]
fn hidden_values_neither_hide_nor_invent_a_change() {
    passes(&["symbols", "200"]);
}

#[test]
fn fuzzing_the_library_finds_no_fault() {
    passes(&[
        "fuzz",
        "100",
        "native",
        "json",
        "expressions",
        "texts",
        "addresses",
        "state",
        "packs",
        "edits",
        "traces",
    ]);
}

#[test]
#[cfg(target_os = "linux")]
fn fuzzing_the_program_finds_no_fault() {
    passes(&["fuzz", "20", "saved-plans", "commands"]);
}

#[test]
fn edits_that_the_oracle_has_corrected_keep_the_providers_verdict() {
    for name in ["aws-6.46", "aws-5.100", "azurerm", "google"] {
        passes(&["replay", "--exact", &format!("{}/../testdata/oracle/{name}.jsonl", env!("CARGO_MANIFEST_DIR"))]);
    }
}
