//! Holds the built program to the answers that Terraform gave, which are recorded under `testdata/`.
//!
//! `CASE=part-of-a-name cargo test --test conformance` runs some of the cases.

mod expressions;
mod plans;
#[path = "../../stress/src/compare/reduce.rs"]
mod reduce;
mod suites;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use reduce::Verdict;

struct Finished {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn simulate(directory: &Path, arguments: &[&str], input: &str) -> Finished {
    let mut command = Command::new(env!("CARGO_BIN_EXE_simulate"));
    command.current_dir(directory).args(arguments).env_clear().env("HOME", directory.parent().unwrap());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // Written on the side, or both pipes could fill.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn testdata(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(path)
}

fn entries(directory: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn name_of(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn copy_tree(from: &Path, to: &Path, left_out: &[&str]) {
    fs::create_dir_all(to).unwrap();
    for path in entries(from).iter().filter(|path| !left_out.contains(&name_of(path))) {
        let copy = to.join(name_of(path));
        if path.is_dir() {
            copy_tree(path, &copy, left_out);
        } else {
            fs::copy(path, copy).unwrap();
        }
    }
}

/// Takes a measure of every case, on all cores. A case must pass exactly if `known-gaps.txt` does not list it.
fn judge<T: Sync>(measure: &str, mut cases: Vec<(String, T)>, take: impl Fn(&T) -> Verdict + Sync) {
    assert!(!cases.is_empty(), "no case for {measure}");
    let gaps = known_gaps(measure);
    let unknown = gaps.iter().filter(|gap| cases.iter().all(|(name, _)| name != *gap));
    let mut faults: Vec<String> =
        unknown.map(|gap| format!("{gap}: in known-gaps.txt, but there is no such case")).collect();
    if let Ok(part) = std::env::var("CASE") {
        cases.retain(|(name, _)| name.contains(&part));
    }
    let next = AtomicUsize::new(0);
    let fault = |(name, case): &(String, T)| match (take(case), gaps.contains(name.as_str())) {
        (Err(difference), false) => Some(format!("{name}: {}", difference.chars().take(500).collect::<String>())),
        (Ok(()), true) => Some(format!("{name}: passes, so take it out of known-gaps.txt")),
        _ => None,
    };
    let work =
        || std::iter::from_fn(|| cases.get(next.fetch_add(1, Ordering::Relaxed))).filter_map(fault).collect::<Vec<_>>();
    thread::scope(|scope| {
        let workers: Vec<_> =
            (0..thread::available_parallelism().map_or(1, usize::from)).map(|_| scope.spawn(work)).collect();
        faults.extend(workers.into_iter().flat_map(|worker| worker.join().unwrap()));
    });
    faults.sort();
    assert!(faults.is_empty(), "{measure}: {} of {} cases\n{}", faults.len(), cases.len(), faults.join("\n"));
}

fn known_gaps(wanted: &str) -> BTreeSet<&'static str> {
    let lines = include_str!("known-gaps.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let gap = |line: &'static str| {
        let parts = line.split_once(" | ").and_then(|(measure, rest)| Some((measure, rest.rsplit_once(" | ")?.0)));
        let (measure, case) = parts.unwrap_or_else(|| panic!("not MEASURE | CASE | REASON: {line}"));
        assert!(
            matches!(measure, "expressions" | "tests") || plans::MEASURES.contains(&measure),
            "no such measure: {line}"
        );
        (measure == wanted).then_some(case)
    };
    lines.filter_map(gap).collect()
}
