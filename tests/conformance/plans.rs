//! Each folder of `testdata/plans` is a root module. `testdata/README.md` describes its files and the measures.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::reduce::{self, Verdict, members, same};
use crate::{Finished, copy_tree, entries, judge, name_of, simulate, testdata};

pub const MEASURES: [&str; 6] = ["exact", "text", "says", "from", "unmocked", "settles"];
const MOCKS: &str = "data.tfmock.hcl";
const PRIOR: &str = "prior.tfstate";

struct Case(PathBuf);

impl Case {
    fn has(&self, file: &str) -> bool {
        self.0.join(file).exists()
    }

    /// Empty if the file is not there.
    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap_or_default()
    }

    fn expected(&self) -> Json {
        serde_json::from_str(&self.text("expected.json")).unwrap()
    }

    fn also(&self, measure: &str) -> bool {
        self.text("also").split_whitespace().any(|word| word == measure)
    }
}

/// A copy of a case, to run in.
struct Trial<'a> {
    case: &'a Case,
    root: &'a Path,
    has_mocks: bool,
}

impl Trial<'_> {
    fn run(&self, command: &[&str]) -> Finished {
        let mut flags = shlex::split(&self.case.text("args")).unwrap();
        flags.extend(self.has_mocks.then(|| format!("-mocks={}", self.case.0.join(MOCKS).display())));
        simulate(self.root, &command.iter().copied().chain(flags.iter().map(String::as_str)).collect::<Vec<_>>(), "")
    }

    /// The reduced plan, or else its errors.
    fn attempt(&self, flags: &[&str]) -> Result<Json, BTreeSet<(String, String)>> {
        let done = self.run(&[&["plan", "-json", "-input=false", "-refresh=false", "-out=saved.plan"], flags].concat());
        match done.code {
            Some(0) => {
                let shown = simulate(self.root, &["show", "-json", "saved.plan"], "").stdout;
                Ok(reduce::plan(&serde_json::from_str(&shown).unwrap()))
            }
            Some(1) => Err(reduce::errors(&done.stdout)),
            code => Err([(format!("exit {code:?}"), done.stderr)].into()),
        }
    }

    fn plan(&self, flags: &[&str]) -> Result<Json, String> {
        self.attempt(flags).map_err(|errors| format!("want a plan, got {errors:?}"))
    }
}

/// A reduced plan with only these fields of each change, and the actions of outputs.
fn outline(plan: &Json, fields: &[&str]) -> Json {
    let kept = |change: &Json| fields.iter().map(|field| (*field, change[field].clone())).collect::<Json>();
    json!({
        "changes": members(&plan["changes"]).map(|(address, change)| (address, kept(change))).collect::<Json>(),
        "outputs": members(&plan["outputs"]).map(|(name, output)| (name, output["actions"].clone())).collect::<Json>(),
    })
}

fn measure(name: &str, applies: impl Fn(&Case) -> bool, take: impl Fn(Trial) -> Verdict + Sync) {
    let cases = entries(&testdata("plans")).into_iter().map(Case).filter(applies);
    judge(name, cases.map(|case| (name_of(&case.0).to_string(), case)).collect(), |case| {
        let home = tempfile::tempdir().unwrap();
        let root = &home.path().join("case");
        copy_tree(&case.0, root, &["expected.json", MOCKS, "plan.txt", "says", "fails", "also"]);
        if case.has(PRIOR) {
            fs::copy(case.0.join(PRIOR), root.join("terraform.tfstate")).unwrap();
        }
        take(Trial { case, root, has_mocks: case.has(MOCKS) })
    });
}

#[test]
fn exact() {
    measure(
        "exact",
        |_| true,
        |trial| {
            let expected = trial.case.expected();
            let Some(wanted) = expected["errors"].as_array() else { return same(&expected, &trial.plan(&[])?) };
            let got = trial.attempt(&[]).err().unwrap_or_default();
            // Where Terraform gives no position, simulate may.
            let is_reported = |error: &Json| {
                got.iter()
                    .any(|(at, summary)| error["summary"] == *summary && (error["at"] == "" || error["at"] == *at))
            };
            let agrees = wanted.iter().all(is_reported) && got.len() <= wanted.len();
            if agrees { Ok(()) } else { Err(format!("want {}, got {got:?}", expected["errors"])) }
        },
    );
}

#[test]
fn text() {
    let tidy = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    measure(
        "text",
        |case| case.has("plan.txt"),
        |trial| {
            let (wanted, printed) = (trial.case.text("plan.txt"), trial.run(&["plan", "-no-color"]).stdout);
            let mut printed = printed.lines().map(tidy);
            let missing =
                wanted.lines().map(tidy).find(|line| !line.is_empty() && !printed.any(|other| other == *line));
            missing.map_or(Ok(()), |line| Err(format!("missing or out of order: {line}")))
        },
    );
}

#[test]
fn says() {
    let squeezed = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '│', "");
    measure(
        "says",
        |case| case.has("says"),
        |trial| {
            let (wanted, done) = (trial.case.text("says"), trial.run(&["plan", "-no-color"]));
            let printed = squeezed(&(done.stdout + &done.stderr));
            let missing = wanted.lines().find(|line| !printed.contains(&squeezed(line)));
            missing.map_or(Ok(()), |line| Err(format!("does not say: {line}")))
        },
    );
}

#[test]
fn from() {
    measure(
        "from",
        |case| case.also("from"),
        |trial| {
            fs::remove_file(trial.root.join("terraform.tfstate")).unwrap();
            same(
                &outline(&trial.case.expected(), &["actions"]),
                &outline(&trial.plan(&["-from=before"])?, &["actions"]),
            )
        },
    );
}

#[test]
fn unmocked() {
    let keys = regex::Regex::new(r#"\[(\d+|".*?")\]"#).unwrap();
    let blocks = |plan: &Json| {
        members(&plan["changes"]).map(|(address, _)| (keys.replace_all(address, ""), "planned")).collect::<Json>()
    };
    measure(
        "unmocked",
        |case| case.also("unmocked"),
        |trial| {
            let (case, expected) = (trial.case, trial.case.expected());
            let got = Trial { has_mocks: false, ..trial }.plan(&[])?;
            let fields = ["actions", "reason", "moved_from", "importing", "replace_paths"];
            match case.has(PRIOR) {
                true => same(&outline(&expected, &fields), &outline(&got, &fields)),
                false => same(&blocks(&expected), &blocks(&got)),
            }
        },
    );
}

#[test]
fn settles() {
    let is_plain =
        |case: &Case| ["-target", "-destroy", "-replace"].iter().all(|flag| !case.text("args").contains(flag));
    measure(
        "settles",
        // A case with a `fails` file is one whose apply is meant to fail.
        |case| case.expected()["errors"].is_null() && is_plain(case) && !case.has("fails"),
        |trial| {
            let applied = trial.run(&["apply", "-auto-approve", "-no-color"]);
            if applied.code != Some(0) {
                return Err(format!("apply failed: {}", applied.stderr.replace('\n', " ")));
            }
            let plan = trial.plan(&[])?;
            let unsettled = members(&plan["changes"]).find(|(_, change)| change["actions"] != json!(["no-op"]));
            unsettled.map_or(Ok(()), |(address, change)| Err(format!("{address}: {}", change["actions"])))
        },
    );
}
