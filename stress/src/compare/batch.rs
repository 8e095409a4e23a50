//! Many independent cases in one run, which is what makes asking Terraform affordable.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use serde_json::{Value as Json, json};

use super::reduce;
use crate::program::{Files, Finished};

/// Its files and its top-level names all start with [`Case::name`].
#[derive(Clone, Default, Hash)]
pub struct Case {
    pub number: usize,
    /// The configuration to apply first, if any.
    pub before: Files,
    pub files: Files,
    pub flags: Vec<String>,
}

const PREFIX: &str = "case_";

impl Case {
    pub fn name(&self) -> String {
        format!("{PREFIX}{}", self.number)
    }
}

/// The number of the first case that `text` names.
pub fn owner(text: &str) -> Option<usize> {
    text.split_once(PREFIX)?.1.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// By case number.
pub type Answers = BTreeMap<usize, Json>;

/// Either an answer for every case, or the run that failed.
pub type Attempt = io::Result<Result<Answers, Finished>>;

/// Cases with errors have those as their answer, and the rest are run again. A failure that names no case halves the batch.
pub fn answer_all(cases: &[&Case], attempt: &dyn Fn(&[&Case]) -> Attempt) -> io::Result<Answers> {
    if cases.is_empty() {
        return Ok(Answers::new());
    }
    let failed = match attempt(cases)? {
        Ok(answers) => return Ok(answers),
        Err(failed) => failed,
    };
    let mut answers = errors_by_case(&failed, cases);
    if let ([case], true) = (cases, answers.is_empty()) {
        let said: String = failed.stderr.split_whitespace().take(120).flat_map(|word| [word, " "]).collect();
        answers.insert(case.number, json!({ "crash": format!("exit {:?}: {said}", failed.code) }));
    }
    let rest: Vec<&Case> = cases.iter().copied().filter(|case| !answers.contains_key(&case.number)).collect();
    let (first, second) = rest.split_at(if answers.is_empty() { rest.len() / 2 } else { 0 });
    answers.extend(answer_all(first, attempt)?);
    answers.extend(answer_all(second, attempt)?);
    Ok(answers)
}

fn errors_by_case(failed: &Finished, cases: &[&Case]) -> Answers {
    let mut errors = BTreeMap::<usize, BTreeSet<(String, String)>>::new();
    for event in failed.stdout.lines().filter(|line| failed.code == Some(1) && line.starts_with("{\"")) {
        for (at, summary) in reduce::errors(event) {
            let only = (cases.len() == 1).then(|| cases[0].number);
            if let Some(number) = only.or(owner(&at)).or(owner(event)) {
                errors.entry(number).or_default().insert((at, summary));
            }
        }
    }
    errors.into_iter().map(|(number, errors)| (number, json!({ "errors": errors }))).collect()
}
