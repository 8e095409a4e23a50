//! Plan rules for Lambda.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Edit, Fields, PlanDraft, is_zero, json_text};
use simulate_value::Value;

use super::common::adds_blank_block;
use super::replacements::comes_or_goes;

const CODE: &str = "architectures code_sha256 filename image_uri s3_bucket s3_key s3_object_version source_code_hash source_kms_key_arn";
const SETTINGS: &str = "capacity_provider_config dead_letter_config description durable_config environment ephemeral_storage file_system_config handler \
                        image_config kms_key_arn layers logging_config memory_size role runtime snap_start timeout \
                        tracing_config vpc_config";

const SAME_FUNCTION: PlanRule = DiffSuppress("function_name", |old, new| function_name(old) == function_name(new));

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "lambda_function" => &[
            DiffSuppressIf("environment", |edit| is_added_empty(edit, &["variables"])),
            DiffSuppressIf("vpc_config", |edit| {
                !edit.is_create() && is_added_empty(edit, &["subnet_ids", "security_group_ids"])
            }),
            DiffSuppressIf("image_config", adds_blank_block),
            UseStateForUnknown("version qualified_arn qualified_invoke_arn"),
            DiffSuppressIf("logging_config.application_log_level logging_config.system_log_level", |edit| {
                edit.old.as_str() == Some("INFO") && is_zero(edit.new) && !edit.config.has("logging_config.log_format")
            }),
            ForceNewIf("durable_config", comes_or_goes),
            CustomizeDiff(function),
        ],
        "lambda_invocation" => &[
            ForceNewIf("input", |change| change.text("lifecycle_scope") == "CREATE_ONLY"),
            ComputedIf("result", "input"),
            RejectIf(
                |draft| {
                    let input = json_text::parse(draft.text("input"));
                    draft.text("lifecycle_scope") == "CRUD" && input.is_some_and(|input| !input.is_object())
                },
                r#"lifecycle_scope other than "CREATE_ONLY" requires input to be a JSON object"#,
            ),
        ],
        "lambda_alias" | "lambda_function_url" => &[SAME_FUNCTION],
        "lambda_event_source_mapping" => &[SAME_FUNCTION, DiffSuppressIf("batch_size", keeps_usual_batch_size)],
        _ => &[],
    }
}

/// A function can be given by its name or by its ARN.
fn function_name(name_or_arn: &str) -> &str {
    name_or_arn.split_once(":function:").map_or(name_or_arn, |(_, name)| name)
}

/// Unset, the size is whatever is usual for the kind of source.
fn keeps_usual_batch_size(edit: &Edit) -> bool {
    let usual = if edit.text("event_source_arn").contains(":sqs:") { 10 } else { 100 };
    edit.new.as_i64().unwrap_or(0) == 0 && edit.old.as_i64() == Some(usual)
}

/// AWS does not report a block that has nothing in it.
fn is_added_empty(edit: &Edit, members: &[&str]) -> bool {
    edit.path.len() == 1
        && is_zero(edit.old)
        && edit.new.is_known()
        && !members.iter().any(|name| has_content(edit.new.field(name)))
}

fn has_content(value: &Value) -> bool {
    !is_zero(value) && (value.as_mapping().is_none() || value.entries().iter().any(|(_, value)| !value.is_null()))
}

fn function(draft: &mut PlanDraft) {
    if draft.text("package_type") == "Zip" && (draft.text("handler").is_empty() || draft.text("runtime").is_empty()) {
        draft.reject("handler and runtime must be set when PackageType is Zip");
    }
    if draft.updates(CODE) {
        draft.recompute("last_modified");
    }
    // An empty block is not planned, and still counts as a new setting.
    let is_added = |name: &str| !draft.is_create() && !draft.prior.has(name) && draft.config.has(name);
    let has_new_settings = is_added("environment") || is_added("image_config");
    if draft.flag("publish")
        && (has_new_settings || [CODE, SETTINGS, "publish"].iter().any(|names| draft.updates(names)))
    {
        draft.recompute("version qualified_arn qualified_invoke_arn");
    }
}
