//! Runs the examples of `docs/testing.md`, in a copy of `examples/network`.

use std::fs;
use std::path::Path;

use crate::folder::Folder;

fn example() -> Folder {
    let (folder, root) = (Folder::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/network"));
    let mut pending = vec![root.clone()];
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => folder.write(path.strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(&path).unwrap()),
        }
    }
    folder
}

#[test]
fn the_example_passes_and_covers_everything() {
    assert!(!example().run("test -coverage").exits(0).says(&["7 passed"]).stdout.contains("Not covered"));
}

/// A test file starts with its name, and passes unless that says `failing`. A command prints its lines in order.
#[test]
fn the_guide_is_true() {
    let folder = example();
    let blocks: Vec<&str> = include_str!("../../docs/testing.md").split("```").skip(1).step_by(2).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let mut lines = block.lines();
        match (lines.next().unwrap(), lines.next().unwrap()) {
            ("hcl", first) => {
                let name = first.strip_prefix("# ").unwrap();
                folder.write(name, block.strip_prefix("hcl").unwrap().trim_start());
                folder.run(&format!("test -filter={name}")).exits(i32::from(name.contains("failing")));
            }
            ("console", first) => {
                let printed = folder.run(first.strip_prefix("$ simulate ").unwrap()).stdout;
                let mut rest = printed.lines();
                for line in lines.filter(|line| *line != "…") {
                    assert!(rest.any(|printed| printed == line), "no {line:?} in\n{printed}");
                }
            }
            (language, _) => panic!("cannot run {language:?}"),
        }
    }
}
