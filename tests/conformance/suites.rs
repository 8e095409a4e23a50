//! Each folder of `testdata/tests` is a module with test files. The exit code and each run's status must be Terraform's.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value as Json;

use crate::{Verdict, entries, judge, name_of, simulate, testdata};

fn statuses(case: &Path) -> Verdict {
    let flags = shlex::split(&fs::read_to_string(case.join("args")).unwrap_or_default()).unwrap();
    let arguments: Vec<&str> = ["test", "-json"].into_iter().chain(flags.iter().map(String::as_str)).collect();
    let finished = simulate(case, &arguments, "");
    let status = |line: &str| {
        let run = &serde_json::from_str::<Json>(line).unwrap()["test_run"];
        Some((format!("{} {}", run["path"].as_str()?, run["run"].as_str()?), run.get("status")?.clone()))
    };
    let mut got: BTreeMap<String, Json> = finished.stdout.lines().filter_map(status).collect();
    let expected: Json = serde_json::from_slice(&fs::read(case.join("expected.json")).unwrap()).unwrap();
    let mut faults = Vec::new();
    if expected["exit"] != Json::from(finished.code) {
        faults.push(format!("exit code {:?}: {}", finished.code, finished.stderr));
    }
    for (run, wanted) in expected["runs"].as_object().unwrap() {
        let status = got.remove(run).unwrap_or_default();
        faults.extend((status != *wanted).then(|| format!("{run}: want {wanted}, got {status}")));
    }
    faults.extend(got.keys().map(|run| format!("{run}: Terraform did not report it")));
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}

#[test]
fn tests() {
    let cases = entries(&testdata("tests")).into_iter().map(|case| (name_of(&case).to_string(), case));
    judge("tests", cases.collect(), |case| statuses(case));
}
