//! Each line of `testdata/expressions/*.jsonl` is an expression, with what `console -plan` printed or the error's summary.

use std::collections::HashMap;
use std::fs;

use serde_json::{Value as Json, json};

use crate::{Finished, copy_tree, entries, judge, reduce, simulate, testdata};

/// As a string it marks the end of an answer on standard output, and as a function on standard error.
const MARK: &str = "end_of_case";

#[test]
fn expressions() {
    let files = entries(&testdata("expressions")).into_iter().filter(|path| path.is_file());
    let text: String = files.map(|path| fs::read_to_string(path).unwrap()).collect();
    let rows: Vec<Json> =
        text.lines().filter(|line| !line.is_empty()).map(|line| serde_json::from_str(line).unwrap()).collect();
    let together = evaluate_together(rows.iter().map(expr).filter(|expr| !expr.contains('\n')).collect());
    let cases = rows.iter().map(|row| (expr(row).replace('\n', "\\n").replace('\r', "\\r"), row)).collect();
    judge("expressions", cases, |row| match together.get(expr(row)) {
        Some(got) => reduce::same(row, got),
        None => {
            // The console reads a line at a time, so a longer expression is put in a file.
            let done = console(&format!("locals {{\n  case = {}\n}}\n", expr(row)), "local.case\n");
            assert!(matches!(done.code, Some(0 | 1)), "{}: {}", expr(row), done.stderr);
            reduce::same(row, &answer(expr(row), &done.stdout, &done.stderr))
        }
    });
}

fn expr(row: &Json) -> &str {
    row["expr"].as_str().unwrap()
}

/// One console answers them all, which is many times quicker than one for each.
fn evaluate_together(lines: Vec<&str>) -> HashMap<&str, Json> {
    let done = console("", &lines.iter().map(|line| format!("{line}\n\"{MARK}\"\n{MARK}()\n")).collect::<String>());
    let outputs: Vec<&str> = done.stdout.split(&format!("\"{MARK}\"\n")).collect();
    let mut errors = vec![String::new()];
    for diagnostic in done.stderr.split("\nError: ").skip(1) {
        match diagnostic.contains(MARK) {
            true => errors.push(String::new()),
            false => errors.last_mut().unwrap().push_str(&format!("Error: {diagnostic}\n")),
        }
    }
    assert_eq!(
        [outputs.len(), errors.len()],
        [lines.len() + 1; 2],
        "the console stopped at {:?}",
        lines.get(outputs.len() - 1)
    );
    lines
        .into_iter()
        .zip(outputs)
        .zip(errors)
        .map(|((line, stdout), stderr)| (line, answer(line, stdout, &stderr)))
        .collect()
}

fn console(extra_file: &str, input: &str) -> Finished {
    let home = tempfile::tempdir().unwrap();
    let root = home.path().join("case");
    copy_tree(&testdata("expressions/context"), &root, &[]);
    fs::write(root.join("case.tf"), extra_file).unwrap();
    simulate(&root, &["console", "-plan", "-no-color"], input)
}

fn answer(expr: &str, stdout: &str, stderr: &str) -> Json {
    match stderr.lines().find_map(|line| line.strip_prefix("Error: ")) {
        Some(summary) => json!({ "expr": expr, "error": summary.trim() }),
        None => json!({ "expr": expr, "out": stdout.trim_matches('\n') }),
    }
}
