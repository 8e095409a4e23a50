//! Each line of `testdata/expressions/*.jsonl` is an expression, with what `console -plan` printed or the error's summary.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::{copy_tree, entries, judge, reduce, simulate, testdata};

#[test]
fn expressions() {
    let files = entries(&testdata("expressions")).into_iter().filter(|path| path.is_file());
    let text: String = files.map(|path| fs::read_to_string(path).unwrap()).collect();
    let rows = text.lines().filter(|line| !line.is_empty()).map(|line| serde_json::from_str::<Json>(line).unwrap());
    let cases =
        rows.map(|row| (row["expr"].as_str().unwrap().replace('\n', "\\n").replace('\r', "\\r"), row)).collect();
    let shared = staged("");
    judge("expressions", cases, |row| {
        let expr = row["expr"].as_str().unwrap();
        // The console reads one line, so a longer expression is put in a file.
        let own = expr.contains('\n').then(|| staged(&format!("locals {{\n  case = {expr}\n}}\n")));
        let line = if own.is_some() { "local.case" } else { expr };
        reduce::same(row, &evaluate(expr, line, &own.as_ref().unwrap_or(&shared).path().join("case")))
    });
}

fn staged(extra_file: &str) -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    copy_tree(&testdata("expressions/context"), &home.path().join("case"), &[]);
    fs::write(home.path().join("case/case.tf"), extra_file).unwrap();
    home
}

fn evaluate(expr: &str, line: &str, directory: &Path) -> Json {
    let done = simulate(directory, &["console", "-plan", "-no-color"], &format!("{line}\n"));
    match (done.code, done.stderr.lines().find_map(|line| line.strip_prefix("Error: "))) {
        (Some(0), _) => json!({ "expr": expr, "out": done.stdout.trim_matches('\n') }),
        (Some(1), Some(summary)) => json!({ "expr": expr, "error": summary.trim() }),
        (code, _) => json!({ "expr": expr, "error": format!("exit {code:?}: {}", done.stderr) }),
    }
}
