//! What a learner has done so far.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Quiz;

const FORMAT: u64 = 1;

/// Solved exercises and quiz scores. Lessons that this version lacks are kept as they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    format: u64,
    lessons: BTreeMap<String, Record>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    /// By title, which outlasts a change of order.
    solved: BTreeSet<String>,
    best_score: Option<usize>,
}

impl Default for Progress {
    fn default() -> Progress {
        Progress { format: FORMAT, lessons: BTreeMap::new() }
    }
}

impl Progress {
    /// Reads what [`Progress::to_json`] wrote. The error says what is wrong, as the end of a sentence.
    pub fn parse(text: &str) -> Result<Progress, String> {
        let damaged = |error: serde_json::Error| format!("it is damaged ({error})");
        let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
        match json["format"].as_u64() {
            Some(FORMAT) => serde_json::from_value(json).map_err(damaged),
            Some(other) => Err(format!("it has format {other}, and this simulate reads format {FORMAT}")),
            None => Err("it does not say which format it has".into()),
        }
    }

    /// The stored form, which carries its version.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// Notes that the exercise with this title is solved.
    pub fn solve(&mut self, lesson: &str, exercise: &str) {
        self.lessons.entry(lesson.into()).or_default().solved.insert(exercise.into());
    }

    /// Notes a quiz's score, if it is the best so far.
    pub fn score(&mut self, lesson: &str, score: usize) {
        let record = self.lessons.entry(lesson.into()).or_default();
        record.best_score = record.best_score.max(Some(score));
    }

    /// Whether the exercise with this title is solved.
    pub fn is_solved(&self, lesson: &str, exercise: &str) -> bool {
        self.lessons.get(lesson).is_some_and(|record| record.solved.contains(exercise))
    }

    /// `None` if the quiz was never finished.
    pub fn best_score(&self, lesson: &str) -> Option<usize> {
        self.lessons.get(lesson)?.best_score
    }

    /// Whether the lesson's quiz is passed.
    pub fn has_passed(&self, lesson: &str) -> bool {
        self.best_score(lesson) >= Some(Quiz::PASS_MARK)
    }
}
