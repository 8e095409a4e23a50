//! Logs, alarms and event rules.

use crate::provider::packed::Habit::{self, *};
use crate::provider::packed::{json_text, policy};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "cloudwatch_event_rule" => &[
            // Comparisons in a pattern stay readable.
            Rewrites("event_pattern", |pattern| {
                json_text::sorted(pattern).replace("\\u003c", "<").replace("\\u003e", ">").replace("\\u0026", "&")
            }),
            IgnoredIf("is_enabled state", |edit| edit.new.is_null()),
        ],
        "cloudwatch_dashboard" => &[Rewrites("dashboard_body", json_text::sorted)],
        "cloudwatch_log_metric_filter" => &[Rewrites("pattern", |pattern| pattern.trim().to_owned())],
        "cloudwatch_log_resource_policy" => &[Same("policy_document", policy::same)],
        "cloudwatch_event_bus_policy" => &[Same("policy", policy::same)],
        _ => &[],
    }
}
