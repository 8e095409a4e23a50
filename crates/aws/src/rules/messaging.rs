//! Plan rules for SQS queues and SNS topics.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft, json_text, policy};

use super::common::POLICY;

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "sqs_queue" => &[
            DiffSuppress("policy", policy::same),
            StateFunc("policy redrive_policy redrive_allow_policy", json_text::sorted),
            // Only the configured side is tidied, so another layout in state is a change.
            DiffSuppress("redrive_policy redrive_allow_policy", |_, _| false),
            DiffSuppressIf("kms_data_key_reuse_period_seconds", |edit| {
                !edit.is_create() && (edit.flag("sqs_managed_sse_enabled") || !edit.has("kms_master_key_id"))
            }),
            NoForceNew("content_based_deduplication kms_data_key_reuse_period_seconds"),
            CustomizeDiff(queue),
        ],
        "sns_topic" => &[
            DiffSuppress("policy", policy::same),
            StateFunc("policy archive_policy delivery_policy", json_text::sorted),
            NoForceNew("archive_policy content_based_deduplication fifo_throughput_scope"),
            CustomizeDiff(topic),
        ],
        "sqs_queue_policy" | "sns_topic_policy" => POLICY,
        "sns_topic_subscription" => &[
            StateFunc("delivery_policy filter_policy redrive_policy replay_policy", json_text::sorted),
            DiffSuppress("delivery_policy", |old, new| {
                !old.is_empty() && !new.is_empty() && delivery(old).is_some_and(|old| Some(old) == delivery(new))
            }),
            NoForceNew("delivery_policy filter_policy_scope"),
            CustomizeDiff(subscription),
        ],
        _ => &[],
    }
}

/// Of what the provider puts after a `name_prefix`.
const GENERATED_LENGTH: usize = 26;

/// The name of a FIFO queue or topic ends in `.fifo`, and no other has a dot.
fn check_name(draft: &mut PlanDraft, kind: &str, is_fifo: bool, longest: usize) {
    let generated = match draft.config.text("name_prefix") {
        "" => String::new(),
        prefix => format!("{prefix}{}{}", "0".repeat(GENERATED_LENGTH), if is_fifo { ".fifo" } else { "" }),
    };
    let name = Some(draft.config.text("name")).filter(|name| !name.is_empty()).unwrap_or(&generated);
    let stem = if is_fifo { name.strip_suffix(".fifo").unwrap_or_default() } else { name };
    let is_plain = !stem.is_empty() && stem.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if draft.is_create() && !name.is_empty() && !(is_plain && name.len() <= longest) {
        draft.reject(format!("invalid {kind} name: {name}"));
    }
}

fn queue(draft: &mut PlanDraft) {
    let is_fifo = draft.flag("fifo_queue");
    check_name(draft, "queue", is_fifo, 80);
    if draft.is_create() && draft.flag("sqs_managed_sse_enabled") {
        draft.set("kms_data_key_reuse_period_seconds", 0_i64);
    }
    if !is_fifo && draft.flag("content_based_deduplication") {
        draft.reject("content-based deduplication can only be set for FIFO queue");
    }
}

fn topic(draft: &mut PlanDraft) {
    let is_fifo = draft.flag("fifo_topic");
    check_name(draft, "topic", is_fifo, 256);
    if !is_fifo && !draft.text("archive_policy").is_empty() {
        draft.reject("message archive policy can only be set for FIFO topics");
    }
    if !is_fifo && draft.flag("content_based_deduplication") {
        draft.reject("content-based deduplication can only be set for FIFO topics");
    }
    if !is_fifo && !draft.text("fifo_throughput_scope").is_empty() {
        draft.reject("FIFO throughput scope can only be set for FIFO topics");
    }
}

fn subscription(draft: &mut PlanDraft) {
    let (has_policy, has_scope) = (draft.config.has("filter_policy"), draft.config.has("filter_policy_scope"));
    if has_policy && !has_scope && draft.prior.has("filter_policy_scope") {
        draft.set("filter_policy_scope", "MessageAttributes");
    } else if !draft.config.shows("filter_policy") && has_scope {
        draft.reject("filter_policy is required when filter_policy_scope is set");
    }
}

/// A delivery policy without the one member that is the same when it is left out.
fn delivery(text: &str) -> Option<String> {
    let mut policy = json_text::parse(if text.is_empty() { "{}" } else { text })?;
    let known = ["guaranteed", "healthyRetryPolicy", "requestPolicy", "sicklyRetryPolicy", "throttlePolicy"];
    policy.as_object_mut()?.retain(|name, value| known.contains(&&**name) && !value.is_null() && *value != false);
    Some(json_text::write(policy))
}
