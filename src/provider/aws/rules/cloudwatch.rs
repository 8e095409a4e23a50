//! Logs, alarms and event rules.

use simulate_value::Value;

use crate::provider::packed::Habit::{self, *};
use crate::provider::packed::{Draft, Fields, json_text, policy};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "cloudwatch_event_rule" => &[
            // Comparisons in a pattern stay readable.
            Rewrites("event_pattern", |pattern| {
                json_text::sorted(pattern).replace("\\u003c", "<").replace("\\u003e", ">").replace("\\u0026", "&")
            }),
            IgnoredIf("is_enabled state", |edit| edit.new.is_null()),
        ],
        "cloudwatch_metric_alarm" => &[Adjust(alarm)],
        "cloudwatch_dashboard" => &[Rewrites("dashboard_body", json_text::sorted)],
        "cloudwatch_log_metric_filter" => &[Rewrites("pattern", |pattern| pattern.trim().to_owned())],
        "cloudwatch_log_resource_policy" => &[Same("policy_document", policy::same)],
        "cloudwatch_event_bus_policy" => &[Same("policy", policy::same)],
        _ => &[],
    }
}

fn alarm(draft: &mut Draft) {
    let is_mixed = |query: &Value| !query.text("expression").is_empty() && !query.items("metric").is_empty();
    if draft.items("metric_query").iter().any(is_mixed) {
        draft.reject("No metric_query may have both `expression` and a `metric` specified");
    }
    if !draft.text("metric_name").is_empty() && !draft.has("statistic") && !draft.has("extended_statistic") {
        draft.reject("One of `statistic` or `extended_statistic` must be set for a cloudwatch metric alarm");
    }
    let missing = ["comparison_operator", "evaluation_periods"].into_iter().find(|name| !draft.has(name));
    if let Some(name) = missing.filter(|_| !draft.has("evaluation_criteria")) {
        draft.reject(format!("{name} is required for traditional metric alarms"));
    }
}
