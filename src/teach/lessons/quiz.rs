//! Quizzes: three questions on ideas, and two scenarios whose right answers the engine computes.

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::format::Section;
use super::{Part, document, parts};

const IDEAS: usize = 3;
const SCENARIOS: usize = 2;

/// Five questions, in a shuffled order.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Quiz {
    /// The questions.
    pub questions: Vec<Question>,
}

/// A question with one right option.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// Whether it asks what a plan does.
    pub is_scenario: bool,
    /// What is asked.
    pub parts: Vec<Part>,
    /// Shuffled. Plain text, but for `code` in backticks.
    pub options: Vec<String>,
    /// The position of the right option.
    pub answer: usize,
    /// Why it is right.
    pub explanation: String,
}

/// How a quiz went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// For each question, whether it was answered rightly.
    pub marks: Vec<bool>,
    /// How many were.
    pub score: usize,
    /// Whether that is at least [`Quiz::PASS_MARK`].
    pub passed: bool,
}

impl Quiz {
    /// This many right answers pass.
    pub const PASS_MARK: usize = 4;

    /// `answers` holds the position of the chosen option for each question. A missing answer is wrong.
    pub fn grade(&self, answers: &[usize]) -> Grade {
        let is_right = |(position, question): (usize, &Question)| answers.get(position) == Some(&question.answer);
        let marks: Vec<bool> = self.questions.iter().enumerate().map(is_right).collect();
        let score = marks.iter().filter(|is_right| **is_right).count();
        Grade { marks, score, passed: score >= Quiz::PASS_MARK }
    }
}

/// The quiz of a lesson. The same seed gives the same quiz, on any machine.
pub fn quiz(lesson: &str, seed: u64) -> Option<Quiz> {
    let (_, document) = document(lesson)?;
    let draw = |kind, count| shuffled(document.of_kind(kind), &format!("{seed} {kind}")).into_iter().take(count);
    let sections = shuffled(draw("Question", IDEAS).chain(draw("Scenario", SCENARIOS)), &seed.to_string());
    let questions = sections.into_iter().enumerate().map(|(at, section)| question(section, &format!("{seed} {at}")));
    Some(Quiz { questions: questions.collect() })
}

fn shuffled<T>(items: impl IntoIterator<Item = T>, seed: &str) -> Vec<T> {
    let mut items: Vec<(usize, T)> = items.into_iter().enumerate().collect();
    items.sort_by_cached_key(|(position, _)| Sha256::digest(format!("{seed} {position}")).to_vec());
    items.into_iter().map(|(_, item)| item).collect()
}

fn question(section: &Section, seed: &str) -> Question {
    let mut parts = parts(section, true);
    let mut options: Vec<(String, bool)> =
        section.options.iter().map(|(text, ticked)| (text.to_string(), *ticked)).collect();
    let computed = match parts.pop_if(|part| matches!(part, Part::Outcome { .. })) {
        Some(Part::Outcome { lines }) => Some(lines.join("; ")),
        _ => None,
    };
    if let Some(right) = &computed {
        parts.push(Part::Text { text: "What does this plan do?".into() });
        options.retain(|(text, _)| text != right);
        options.push((right.clone(), true));
    }
    let options = shuffled(options, seed);
    Question {
        is_scenario: computed.is_some(),
        parts,
        answer: options.iter().position(|(_, is_right)| *is_right).unwrap_or_default(),
        options: options.into_iter().map(|(text, _)| text).collect(),
        explanation: section.explanation.clone(),
    }
}
