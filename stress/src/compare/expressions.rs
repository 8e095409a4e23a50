//! An expression is a local value. Its answer is its errors in a plan, or its value and type in the console.

use std::io;

use serde_json::json;

use super::batch::{Answers, Attempt, Case, answer_all};
use crate::dice::Dice;
use crate::expression::{CONTEXT, expression};
use crate::program::{Files, Program, scratch_folder};

pub fn case(seed: u64, number: usize) -> Case {
    let mut case = Case { number, ..Case::default() };
    let text = format!("locals {{\n  {} = {}\n}}\n", case.name(), expression(Dice::new((seed, number))));
    case.files.insert(case.name() + ".tf", text.into());
    case
}

pub fn ask(program: &Program, cases: &[&Case]) -> io::Result<Answers> {
    answer_all(cases, &|cases| attempt(program, cases))
}

fn attempt(program: &Program, cases: &[&Case]) -> Attempt {
    let mut files: Files = cases.iter().flat_map(|case| case.files.clone()).collect();
    files.insert("main.tf".into(), CONTEXT.as_bytes().into());
    let folder = scratch_folder(&files)?;
    let planned = program.run(folder.path(), &["plan", "-json"], "")?;
    if planned.code != Some(0) {
        return Ok(Err(planned));
    }
    // Terraform prints only the last line's value, so each question takes a run, and a marker parts the answers.
    let mut answers = Answers::new();
    for (question, marker, each, all) in [
        ("value", "\"(next)\"", "local.#, nonsensitive(local.#), \"(next)\",", "[#]\n"),
        ("type", "next_case", "local.#, { next_case = 0 },", "type([#])\n"),
    ] {
        let line: String = cases.iter().map(|case| each.replace('#', &case.name())).collect();
        let printed = program.run(folder.path(), &["console", "-plan", "-no-color"], &all.replace('#', &line))?;
        let parts: Vec<&str> = printed.stdout.split(marker).collect();
        if printed.code != Some(0) || parts.len() != cases.len() + 1 {
            return Ok(Err(printed));
        }
        for (at, (case, part)) in cases.iter().zip(parts).enumerate() {
            // What is left of the marker before, or of the opening bracket.
            let skipped = if question == "type" && at > 0 { 2 } else { 1 };
            let text = part.split('\n').skip(skipped).collect::<Vec<_>>().join("\n");
            answers.entry(case.number).or_default()[question] = json!(text);
        }
    }
    Ok(Ok(answers))
}
