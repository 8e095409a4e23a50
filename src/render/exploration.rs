//! What `explore` found: as text, as tables for a README, as JSON, and as tests.

use serde_json::{Value as Json, json};
use simulate_syntax::diag::Diagnostic;
use simulate_value::json::to_json;

use super::style::{WIDTH, counted, listed, visible, wrap};
use crate::explore::{Effect, Exploration, Finding, FindingKind, Guard, MustBeKnown, assignments};

fn indented(text: &str, by: usize) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("{:by$}{line}\n", "") }).collect()
}

fn inputs_text(finding: &Finding) -> String {
    Vec::from_iter(assignments(&finding.inputs)).join("\n")
}

fn guard_text(guard: &Guard) -> String {
    format!("validation {{\n  condition     = {}\n  error_message = \"Say here what is needed.\"\n}}", guard.condition)
}

/// The inputs, and what would mend it.
fn advice(finding: &Finding) -> String {
    let mut text = match finding.inputs.is_empty() {
        true => "It needs no inputs.\n".to_string(),
        false => format!("With these inputs:\n{}", indented(&inputs_text(finding), 2)),
    };
    if let Some(name) = &finding.needs {
        text += &format!("It does not fail here once {name} is set.\n");
    }
    for guard in &finding.guards {
        text += &format!("To refuse them, in variable {:?}:\n{}", &*guard.variable, indented(&guard_text(guard), 2));
    }
    if !finding.moved_blocks.is_empty() {
        text += &format!("This mends it:\n{}", indented(&finding.moved_blocks, 2));
    }
    text
}

fn finding_text(finding: &Finding) -> String {
    let error = &finding.error;
    let place = error.span.as_ref().map(|span| format!("{span}: ")).unwrap_or_default();
    let source = error.span.as_ref().filter(|_| !error.hides_source).map(|span| {
        let line = span.line_text(span.start().line).trim();
        format!("  | {}\n", &line[..line.floor_char_boundary(2 * WIDTH)])
    });
    let detail = wrap(error.detail.split("\n\n").next().unwrap_or_default(), WIDTH);
    format!(
        "{place}{}\n{}{}{}",
        error.summary,
        source.unwrap_or_default(),
        indented(&detail, 2),
        indented(&advice(finding), 2)
    )
}

fn chain_text(known: &MustBeKnown) -> String {
    let steps = known.chain.iter().rev().skip(1).map(|(name, span)| format!("{name} ({span}), then "));
    format!("{}{}", String::from_iter(steps), known.place)
}

/// Each input with what changing it does.
fn effect_rows(found: &Exploration) -> Vec<(String, String)> {
    let row = |((input, is_order), Effect { replaces, loses_data }): (&(String, bool), &Effect)| {
        let [replaces, loses] = [replaces, loses_data].map(Vec::from_iter);
        let parts = [("loses the data of", loses), ("replaces", replaces)];
        let parts =
            parts.iter().filter(|(_, all)| !all.is_empty()).map(|(verb, all)| format!("{verb} {}", listed(all)));
        (if *is_order { format!("the order of {input}") } else { input.clone() }, Vec::from_iter(parts).join("; "))
    };
    found.effects.iter().map(row).collect()
}

pub fn exploration_verdict(found: &Exploration) -> String {
    let count = |kind| found.findings.iter().filter(|finding| finding.kind == kind).count();
    let verdict = match found.release {
        Some("major") => format!("This is a major release, with {}", counted(found.findings.len(), "breaking change")),
        Some(release) => format!("No breaking change was found, so this is a {release} release"),
        None if found.findings.is_empty() => "No inputs were found that break the module".into(),
        None => format!(
            "Inputs break the module in {}: {} in its expressions, {} in values that it passes on",
            counted(found.findings.len(), "place"),
            count(FindingKind::Crash),
            count(FindingKind::Rejected)
        ),
    };
    verdict + if found.not_judged.is_empty() { "." } else { ", but simulate could not judge everything." }
}

pub fn exploration_text(found: &Exploration) -> String {
    let table = |title: &str, rows: Vec<String>| {
        (!rows.is_empty()).then(|| format!("{title}\n{}", indented(&rows.join("\n"), 2)))
    };
    let known = found.must_be_known.iter().map(|known| format!("{}: reaches {}", known.input, chain_text(known)));
    let effects = effect_rows(found).into_iter().map(|(input, effect)| format!("{input}: {effect}"));
    let tables = [
        table("These must be known at plan time, for a count or a for_each:", known.collect()),
        table("Changing these replaces something:", effects.collect()),
    ];
    let progress = &found.progress;
    let last = format!(
        "Tried {} of inputs, of which the module accepted {}. They took {} of {} branches.\n{}\n",
        counted(progress.plans, "set"),
        progress.accepted,
        progress.branches.min(progress.all_branches),
        progress.all_branches,
        exploration_verdict(found)
    );
    let mut alike = indexmap::IndexMap::<_, Vec<&Finding>>::new();
    for finding in &found.findings {
        alike.entry(finding.cause).or_default().push(finding);
    }
    let of_group = |group: &Vec<&Finding>| {
        let places = Vec::from_iter(group[1..].iter().filter_map(|it| Some(it.error.span.as_ref()?.to_string())));
        let more = if places.is_empty() {
            String::new()
        } else {
            wrap(&format!("The same cause shows at {}.", places.join(", ")), WIDTH)
        };
        finding_text(group[0]) + &indented(&more, 2)
    };
    let sections = tables.into_iter().flatten().chain(alike.values().map(of_group));
    let sections = sections.chain(table("Not judged:", found.not_judged.clone())).chain([last]);
    visible(&Vec::from_iter(sections).join("\n")).into_owned()
}

pub fn exploration_markdown(found: &Exploration) -> String {
    let cell = |text: &str| -> String {
        let is_plain = |character: char| character.is_alphanumeric() || " .,:;/()_-".contains(character);
        text.chars().map(|it| if is_plain(it) { it.to_string() } else { format!("&#{};", u32::from(it)) }).collect()
    };
    let table = |title: &str, column: &str, rows: Vec<(String, String)>| {
        let rows =
            String::from_iter(rows.iter().map(|(input, rest)| format!("| {} | {} |\n", cell(input), cell(rest))));
        let body = if rows.is_empty() {
            "None was found.\n".into()
        } else {
            format!("| Input | {column} |\n|---|---|\n{rows}")
        };
        format!("### {title}\n\n{body}")
    };
    let known = found.must_be_known.iter().map(|known| (known.input.clone(), chain_text(known)));
    let caveat = if found.not_judged.is_empty() {
        ""
    } else {
        "\nsimulate could not judge all of the module, so there may be more.\n"
    };
    let first = table("Inputs that must be known at plan time", "Reaches", known.collect());
    format!("{first}\n{}{caveat}", table("Inputs whose change replaces something", "Changing it", effect_rows(found)))
}

/// Each finding as an error with its inputs.
pub fn exploration_diagnostics(found: &Exploration) -> Vec<Diagnostic> {
    let errors = found.findings.iter().map(|finding| {
        let mut error = finding.error.clone();
        error.add_paragraph(advice(finding).trim_end());
        error
    });
    errors.chain(found.not_judged.iter().map(|sentence| Diagnostic::warning("Not judged", sentence))).collect()
}

pub fn exploration_json(found: &Exploration) -> Json {
    let findings = found.findings.iter().map(|finding| {
        let (error, inputs) = (&finding.error, finding.inputs.iter());
        json!({
            "kind": finding.kind,
            "file": error.span.as_ref().map(|span| span.file()),
            "line": error.span.as_ref().map(|span| span.start().line),
            "summary": error.summary,
            "detail": error.detail,
            "inputs": serde_json::Map::from_iter(inputs.map(|(name, value)| (name.to_string(), to_json(&value.unmarked())))),
            "needs": finding.needs,
            "cause": finding.cause,
            "validations": finding.guards,
            "moved_blocks": finding.moved_blocks,
        })
    });
    let known = found.must_be_known.iter().map(|known| {
        let chain = known.chain.iter().rev().map(|(name, span)| json!({ "name": name, "file": span.file(), "line": span.start().line }));
        json!({ "input": known.input, "file": known.place.file(), "line": known.place.start().line, "chain": chain.collect::<Json>() })
    });
    let effects = found.effects.iter().map(|((input, is_order), effect)| {
        json!({ "input": input, "order": is_order, "replaces": effect.replaces, "loses_data": effect.loses_data })
    });
    json!({
        "verdict": exploration_verdict(found),
        "findings": findings.collect::<Json>(),
        "must_be_known": known.collect::<Json>(),
        "replacing": effects.collect::<Json>(),
        "release": found.release,
        "not_judged": found.not_judged,
        "plans": found.progress.plans,
        "accepted": found.progress.accepted,
        "branches": [found.progress.branches.min(found.progress.all_branches), found.progress.all_branches],
    })
}

/// A run for each finding that one plan can show; `None` if there is no such finding.
pub fn exploration_tests(found: &Exploration) -> Option<String> {
    let run = |(position, finding): (usize, &Finding)| {
        let place = finding.error.span.as_ref().map(ToString::to_string).unwrap_or_default();
        let name: String = place.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
        // Refusing the inputs mends a fault, and is a breaking change.
        let explore = if finding.kind == FindingKind::Breaking { "" } else { "  explore {\n    inputs = []\n  }\n" };
        let variables = indented(&inputs_text(finding), 4);
        format!(
            "run \"found_{}_{name}\" {{\n  command = plan\n{explore}  variables {{\n{variables}  }}\n}}\n",
            position + 1
        )
    };
    let runs = Vec::from_iter(found.findings.iter().filter(|finding| finding.shows_in_plan).enumerate().map(run));
    (!runs.is_empty()).then(|| runs.join("\n"))
}
