//! Runs each `console` transcript in the manual. A line of `…` stands for any number of lines.

use std::path::Path;
use std::process::Command;

fn transcripts(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let blocks = page.split("```console\n$ simulate -chdir=examples/").skip(1);
    blocks.filter_map(|block| block.split_once("```")?.0.split_once('\n'))
}

/// The first part of `expected` that `printed` lacks.
fn missing_part<'a>(expected: &'a str, mut printed: &str) -> Option<&'a str> {
    for (position, part) in expected.split("…\n").enumerate() {
        match printed.find(part).filter(|at| position > 0 || *at == 0) {
            Some(at) => printed = &printed[at + part.len()..],
            None => return Some(part),
        }
    }
    (!printed.is_empty() && !expected.ends_with("…\n")).then_some("(the end)")
}

#[test]
fn transcripts_are_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut count = 0;
    for page in ["README.md", "docs/explanations.md"] {
        for (command, expected) in transcripts(&std::fs::read_to_string(root.join(page)).unwrap()) {
            let line = format!("-chdir=examples/{command}");
            let output = Command::new(env!("CARGO_BIN_EXE_simulate"))
                .args(line.split(' '))
                .current_dir(root)
                .env_clear()
                .output()
                .unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert_eq!(missing_part(expected, &printed), None, "{page}: simulate {line} printed:\n{printed}");
            count += 1;
        }
    }
    assert!(count >= 5, "only {count} transcripts were found");
}
