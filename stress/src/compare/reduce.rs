//! Reduces the program's JSON to the form in which answers are recorded, and compares two answers.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

/// What differs from Terraform's answer, if anything.
pub type Verdict = Result<(), String>;

pub fn members(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten()
}

fn elements(array: &Json) -> impl Iterator<Item = &Json> {
    array.as_array().into_iter().flatten()
}

fn names<'a>(left: &'a Json, right: &'a Json) -> BTreeSet<&'a String> {
    members(left).chain(members(right)).map(|(name, _)| name).collect()
}

pub fn same(want: &Json, got: &Json) -> Verdict {
    let within = |step: &dyn std::fmt::Display, verdict: Verdict| verdict.map_err(|rest| format!("/{step}{rest}"));
    let absent = json!("(absent)");
    match (want, got) {
        (Json::Object(_), Json::Object(_)) => names(want, got).into_iter().try_for_each(|name| {
            within(name, same(want.get(name).unwrap_or(&absent), got.get(name).unwrap_or(&absent)))
        }),
        (Json::Array(left), Json::Array(right)) if left.len() == right.len() => {
            left.iter().zip(right).enumerate().try_for_each(|(index, (want, got))| within(&index, same(want, got)))
        }
        // Fractions were recorded as 64-bit floats.
        _ if want == got || (want.is_f64() && want.as_f64() == got.as_f64()) => Ok(()),
        _ => Err(format!(": want {want}, got {got}")),
    }
}

/// The place and the summary of each error in a stream of events.
pub fn errors(events: &str) -> BTreeSet<(String, String)> {
    let error = |line: &str| {
        let diagnostic = serde_json::from_str::<Json>(line).unwrap()["diagnostic"].take();
        let (range, summary) = (&diagnostic["range"], diagnostic["summary"].as_str()?);
        let at = range["filename"].as_str().map(|file| format!("{file}:{}", range["start"]["line"]));
        // A cycle's summary lists its nodes, in no fixed order.
        let summary = if summary.starts_with("Cycle") { "Cycle" } else { summary };
        (diagnostic["severity"] == "error").then(|| (at.unwrap_or_default(), summary.into()))
    };
    events.lines().filter_map(error).collect()
}

/// From the answer of `show -json`.
pub fn plan(shown: &Json) -> Json {
    let text = |json: &Json| json.as_str().unwrap().to_string();
    let change = |entry: &Json| {
        let change = &entry["change"];
        let mut paths: Vec<&Json> = elements(&change["replace_paths"]).collect();
        paths.sort_by_key(|path| path.to_string());
        let reduced = json!({
            "actions": change["actions"],
            "reason": entry["action_reason"],
            "moved_from": entry["previous_address"],
            "importing": change["importing"]["id"],
            "replace_paths": (!paths.is_empty()).then_some(paths),
            "after": (change["actions"] != json!(["no-op"])).then(|| after(change)),
        });
        (text(&entry["address"]) + if entry["deposed"].is_null() { "" } else { " (deposed)" }, without_nulls(&reduced))
    };
    let output = |change: &Json| json!({ "actions": change["actions"], "after": after(change) });
    let check = |check: &Json| (text(&check["address"]["to_display"]), check["status"].clone());
    json!({
        "changes": elements(&shown["resource_changes"]).map(change).collect::<Json>(),
        "outputs": members(&shown["output_changes"]).map(|(name, change)| (name, output(change))).collect::<Json>(),
        "checks": elements(&shown["checks"]).map(check).collect::<Json>(),
    })
}

fn after(change: &Json) -> Json {
    merge(&change["after"], &change["after_unknown"], &change["after_sensitive"])
}

/// Folds a plan's three parallel trees into one.
fn merge(value: &Json, unknown: &Json, sensitive: &Json) -> Json {
    match value {
        _ if *unknown == true => json!("(unknown)"),
        _ if *sensitive == true && !value.is_null() => json!({ "(sensitive)": merge(value, unknown, &Json::Null) }),
        Json::Object(_) => names(value, unknown)
            .into_iter()
            .map(|name| (name, merge(&value[name], &unknown[name], &sensitive[name])))
            .collect(),
        Json::Array(all) => all.iter().enumerate().map(|(at, one)| merge(one, &unknown[at], &sensitive[at])).collect(),
        _ => value.clone(),
    }
}

fn without_nulls(value: &Json) -> Json {
    match value {
        Json::Object(_) => {
            members(value).filter(|(_, one)| !one.is_null()).map(|(name, one)| (name, without_nulls(one))).collect()
        }
        Json::Array(all) => all.iter().map(without_nulls).collect(),
        _ => value.clone(),
    }
}
