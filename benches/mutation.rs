//! Swaps one id or ARN reference at a time in public examples, and counts the swaps that a plan warns of.
//! `docs/foresight.md` says how to run it. Nothing here reads the tables that it measures.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use sha2::{Digest, Sha256};

const MUTANTS: usize = 300;

fn pattern(text: &str) -> Regex {
    Regex::new(text).unwrap()
}

static REGISTRY_SOURCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m)^(\s*source\s*=\s*)"terraform-aws-modules/([\w-]+)/aws(?:/(/[^"]*))?"(.*\n)(?:\s*version\s*=.*)?"#)
});
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"[^\w./"-]((?:module|data\.aws_\w+|aws_\w+)\.[\w-]+(?:\[(?:\d+|"[^"]*"|\*)\])?\.\w+(?:\[(?:\d+|"[^"]*")\](?:\.\w+)?)?)"#,
    )
});
static NAMED_AS_IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[._](id|arn)s?(\[[^\]]*\])?$"));
static SHAPED_AS_IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(arn:|[a-z]+-[0-9a-f]{17}$)"));

/// A reference in a file.
#[derive(Clone)]
struct Site {
    file: PathBuf,
    bytes: Range<usize>,
    line: usize,
    reference: String,
}

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    let paths = fs::read_dir(folder).expect("the folder is there").map(|entry| entry.unwrap().path());
    paths.filter(|path| !path.file_name().unwrap().to_string_lossy().starts_with('.')).collect()
}

fn is_configuration(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "tf")
}

/// Copies checkouts, with registry sources pointed at their neighbours, and collects the folders of examples.
fn copy(from: &Path, to: &Path, depth: usize, examples: &mut BTreeSet<PathBuf>) {
    fs::create_dir_all(to).unwrap();
    for path in entries(from) {
        let target = to.join(path.file_name().unwrap());
        if path.is_dir() {
            copy(&path, &target, depth + 1, examples);
        } else if is_configuration(&path) {
            let local = |call: &Captures| {
                let inner = call.get(3).map_or("", |inner| inner.as_str());
                format!("{}\"./{}terraform-aws-{}{inner}\"{}", &call[1], "../".repeat(depth), &call[2], &call[4])
            };
            fs::write(target, &*REGISTRY_SOURCE.replace_all(&fs::read_to_string(path).unwrap(), local)).unwrap();
            examples.extend(to.iter().rev().take(depth).any(|name| name == "examples").then(|| to.to_owned()));
        } else if path.is_file() {
            fs::copy(path, target).unwrap();
        }
    }
}

fn simulate(example: &Path, arguments: &[&str]) -> Output {
    let program = std::env::var_os("SIMULATE").unwrap_or(env!("CARGO_BIN_EXE_simulate").into());
    Command::new(program).args(arguments).current_dir(example).output().expect("simulate starts")
}

/// The references in `resource`, `module`, `data` and `locals` blocks.
fn sites(example: &Path) -> Vec<Site> {
    let mut sites = Vec::new();
    for file in entries(example).into_iter().filter(|path| is_configuration(path)) {
        let (mut start, mut counts) = (0, false);
        for (index, line) in fs::read_to_string(&file).unwrap().split_inclusive('\n').enumerate() {
            if line.starts_with(|first: char| first.is_ascii_lowercase()) {
                counts = ["resource ", "module ", "data ", "locals "].iter().any(|block| line.starts_with(block));
            }
            let code = line.split(" #").next().unwrap();
            if counts && !code.starts_with('#') && !code.contains("depends_on") {
                sites.extend(REFERENCE.captures_iter(code).map(|found| found.get(1).unwrap()).map(|found| Site {
                    file: file.clone(),
                    bytes: start + found.start()..start + found.end(),
                    line: index + 1,
                    reference: found.as_str().into(),
                }));
            }
            start += line.len();
        }
    }
    sites
}

/// The state after a mock apply, with the value of each reference in an output.
fn applied(example: &Path, references: &BTreeSet<&str>) -> Option<Value> {
    let values: Vec<String> = references.iter().map(|reference| format!("try({reference}, null)")).collect();
    let probe = example.join("mutation_probe.tf");
    fs::write(&probe, format!("output \"probe\" {{\n sensitive = true\n value = [{}]\n}}\n", values.join(", ")))
        .ok()?;
    let is_applied = simulate(example, &["apply", "-auto-approve"]).status.success();
    let stored = fs::read(example.join(".simulate/default.json"));
    fs::remove_file(probe).unwrap();
    fs::remove_dir_all(example.join(".simulate")).ok();
    Some(serde_json::from_slice::<Value>(&stored.ok().filter(|_| is_applied)?).ok()?["state"].take())
}

/// For each reference to an id or ARN: the type whose `id` or `arn` it equals, and whether it is a list.
fn kinds<'r>(state: &Value, references: &BTreeSet<&'r str>) -> BTreeMap<&'r str, (String, bool)> {
    let mut resources: Vec<&Value> = state["resources"].as_array().unwrap().iter().collect();
    // A bucket's policy has the bucket's id, so the shortest type names the kind.
    resources.sort_by_key(|resource| (resource["mode"] != "managed", resource["type"].as_str().unwrap().len()));
    let mut holders = BTreeMap::new();
    for resource in resources {
        let type_name = resource["type"].as_str().unwrap().replace("default_", "");
        for instance in resource["instances"].as_array().unwrap().iter().filter(|_| type_name.starts_with("aws_")) {
            for value in ["arn", "id"].iter().filter_map(|name| instance["attributes"][name].as_str()) {
                let form = if value.starts_with("arn:") { "arn" } else { "id" };
                holders.entry(value).or_insert_with(|| format!("{type_name}.{form}"));
            }
        }
    }
    let kind = |(reference, value): (&&'r str, &Value)| {
        let text = value.get(0).unwrap_or(value).as_str().filter(|text| !text.is_empty())?;
        let counts = NAMED_AS_IDENTIFIER.is_match(reference)
            || (holders.contains_key(text) && SHAPED_AS_IDENTIFIER.is_match(text));
        let kind = holders.get(text).cloned().unwrap_or_else(|| reference.to_string());
        counts.then_some((*reference, (kind, value.is_array())))
    };
    references.iter().zip(state["outputs"]["probe"]["value"].as_array().unwrap()).filter_map(kind).collect()
}

/// Each site with each reference of another kind that could stand there.
fn swaps(example: &Path) -> Vec<(Site, String)> {
    let sites = sites(example);
    let references: BTreeSet<&str> = sites.iter().map(|site| &*site.reference).collect();
    let state = (references.len() > 1).then(|| applied(example, &references)).flatten();
    let kinds = state.map(|state| kinds(&state, &references)).unwrap_or_default();
    let mut swaps = Vec::new();
    for (site, (kind, is_list)) in sites.iter().filter_map(|site| Some((site, kinds.get(&*site.reference)?))) {
        let others = kinds.iter().filter(|(_, other)| other.0 != *kind && other.1 == *is_list);
        swaps.extend(others.map(|(other, _)| (site.clone(), other.to_string())));
    }
    swaps
}

/// The rule and message of each finding; `None` if the plan fails.
fn findings(example: &Path) -> Option<BTreeSet<(String, String)>> {
    let output = Some(simulate(example, &["plan", "-format=sarif"])).filter(|output| output.status.success())?;
    let log: Value = serde_json::from_slice(&output.stdout).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap().iter().filter(|result| result["ruleId"] != "plan");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    Some(results.map(|result| (text(&result["ruleId"]), text(&result["message"]["text"]))).collect())
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [checkouts, seed, chosen @ ..] = &arguments[..] else {
        return println!("Skipped: give a folder of checkouts, a seed, and perhaps the checkouts to draw from.");
    };
    let (folder, mut examples) = (tempfile::tempdir().expect("a temporary folder"), BTreeSet::new());
    copy(Path::new(checkouts), folder.path(), 0, &mut examples);
    examples.retain(|path| chosen.is_empty() || chosen.iter().any(|name| path.starts_with(folder.path().join(name))));
    let describe = |(site, other): &(Site, String)| {
        let file = site.file.strip_prefix(folder.path()).unwrap().display();
        format!("{file}\t{}\t{}\t{}\t{other}", site.line, site.bytes.start, site.reference)
    };
    let mut population: Vec<_> = examples.iter().flat_map(|example| swaps(example)).collect();
    population.sort_by_cached_key(|swap| Sha256::digest(format!("{seed}\t{}", describe(swap))).to_vec());
    let (mut unmutated, mut tally) = (BTreeMap::new(), BTreeMap::<&str, usize>::new());
    for swap @ (site, other) in &population {
        let example = site.file.parent().unwrap();
        let Some(before) = unmutated.entry(example).or_insert_with(|| findings(example)) else { continue };
        let text = fs::read_to_string(&site.file).unwrap();
        fs::write(&site.file, [&text[..site.bytes.start], other, &text[site.bytes.end..]].concat()).unwrap();
        let after = findings(example);
        fs::write(&site.file, text).unwrap();
        let Some(after) = after else { continue };
        let best = after.difference(before).min_by_key(|(_, message)| !message.starts_with("Apply would fail"));
        let (rule, verdict) = match best {
            Some((rule, message)) if message.starts_with("Apply would fail") => (&**rule, "would fail"),
            Some((rule, _)) => (&**rule, "would not work"),
            None => ("", "missed"),
        };
        println!("{verdict}\t{rule}\t{}", describe(swap));
        *tally.entry(verdict).or_default() += 1;
        if tally.values().sum::<usize>() == MUTANTS {
            break;
        }
    }
    let sources: BTreeSet<_> = population.iter().map(|(site, _)| site.file.parent()).collect();
    println!("Of {} swaps in {} examples: {tally:?}", population.len(), sources.len());
}
