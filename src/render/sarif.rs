//! Diagnostics as SARIF 2.1.0, for code scanning.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::style::visible;
use crate::diag::{Diagnostic, Span};
use crate::foresight::{Outcome, Rule, rules};
use crate::host::clean_path;

/// The rule of every diagnostic that Terraform would give too, or that no rule of foresight found.
const OTHER: &str = "plan";

/// `directory` leads from where the scan is rooted to the root module.
pub fn sarif(diagnostics: &[Diagnostic], directory: &Path) -> Json {
    let describe = |(rule, outcome): (&Rule, Outcome)| {
        json!({
            "id": rule.name,
            "shortDescription": { "text": rule.summary(outcome) },
            "fullDescription": { "text": rule.constraint },
            "help": { "text": format!("{} See: {}.", rule.constraint, rule.source) },
        })
    };
    let other = json!({ "id": OTHER, "shortDescription": { "text": "An error or a warning of the plan itself" } });
    let rules: Vec<Json> = rules().map(describe).chain([other]).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "simulate", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(|diagnostic| result(diagnostic, directory)).collect::<Json>(),
        }],
    })
}

fn result(diagnostic: &Diagnostic, directory: &Path) -> Json {
    let subject = diagnostic.address.as_ref().map(|address| format!(" ({address})")).unwrap_or_default();
    let related = diagnostic.related.iter().enumerate().map(|(id, (span, remark))| {
        json!({ "id": id, "physicalLocation": place(span, directory), "message": message(remark) })
    });
    let location = |span| json!({ "physicalLocation": place(span, directory) });
    json!({
        "ruleId": diagnostic.rule.unwrap_or(OTHER),
        "level": if diagnostic.is_error() { "error" } else { "warning" },
        "message": message(&visible(&format!("{}{subject}\n\n{}", diagnostic.summary, diagnostic.detail))),
        "locations": diagnostic.span.iter().map(location).collect::<Json>(),
        "relatedLocations": related.collect::<Json>(),
    })
}

/// Even in plain text, SARIF reads `[text](target)` as a link.
fn message(text: &str) -> Json {
    json!({ "text": text.replace("](", "\\](") })
}

fn place(span: &Span, directory: &Path) -> Json {
    let path = clean_path(&directory.join(span.file())).to_string_lossy().replace('\\', "/");
    let escape = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' | b'_' | b'~' | b'/' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let (start, end) = (span.start(), span.end());
    json!({
        "artifactLocation": { "uri": path.bytes().map(escape).collect::<String>() },
        "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
    })
}
