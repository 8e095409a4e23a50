//! What the provider does for nearly every type: `region` and `tags_all`.

use simulate_provider::sdk::{
    Edit, Fields, PlanDraft, PlanRule, equivalent, is_zero, is_zero_block, json_text, policy,
};
use simulate_value::{Str, Type, Value};

use crate::account::{Account, Partition};
use crate::configure::IgnoredTags;

pub const EVERY_TYPE: &[PlanRule] =
    &[PlanRule::NoForceNew("tags_all"), PlanRule::UseStateForUnknown("tags_all region"), PlanRule::OverlookOnes];

/// For the many types whose `policy` is an access policy that they normalise.
pub const POLICY: &[PlanRule] =
    &[PlanRule::DiffSuppress("policy", policy::same), PlanRule::StateFunc("policy", json_text::sorted)];

/// Types whose `region` was there before version 6, and means something else.
const OWN_REGION: [&str; 4] = [
    "aws_cloudformation_stack_set_instance",
    "aws_config_aggregate_authorization",
    "aws_dx_hosted_connection",
    "aws_servicequotas_template",
];

pub fn plan_region(draft: &mut PlanDraft, account: &Account) {
    let is_override = draft.schema.attributes.get("region").is_some_and(|region| region.optional && region.computed);
    if !is_override || OWN_REGION.contains(&draft.type_name) {
        return;
    }
    let written = draft.config.text("region");
    if Partition::of_region(written) != account.partition && !written.is_empty() {
        let (theirs, ours) = (Partition::of_region(written).id, account.partition.id);
        return draft.reject(format!(
            "partition ({theirs}) for per-resource Region ({written}) is not the provider's configured partition ({ours})"
        ));
    }
    // The framework forgets the region whenever something else changes.
    let is_forgotten = !draft.is_legacy && written.is_empty() && draft.changed_members().next().is_some();
    if draft.text("region").is_empty() || is_forgotten {
        draft.set("region", account.region.as_str());
    }
    draft.replace_if("region", draft.prior.has("region"));
}

/// For a rule that may take back all the other changes. Then the framework has not forgotten the region after all.
pub fn keep_region(draft: &mut PlanDraft) {
    let is_unset = draft.config.field("region").is_null() && draft.updates("region");
    if is_unset && draft.changed_members().all(|name| name == "region") {
        draft.keep("region");
        draft.replace_if("region", false);
    }
}

pub fn plan_tags(draft: &mut PlanDraft, default_tags: &Value, ignored: &IgnoredTags) {
    let is_computed = draft.schema.attributes.get("tags_all").is_some_and(|all| all.computed);
    if !is_computed || !draft.schema.attributes.contains_key("tags") {
        return;
    }
    let tags = draft.field("tags").clone();
    if !tags.is_wholly_known() {
        return draft.wait_for("tags_all", &tags);
    }
    let is_kept = |(key, value): &&(Str, Value)| !ignored.covers(key) && !value.is_null();
    // An S3 object can have only ten tags, so it may decline the default ones.
    let inherited = if draft.has("override_provider.default_tags") { &[] } else { default_tags.entries() };
    let all = Value::map(Type::String, inherited.iter().chain(tags.entries()).filter(is_kept).cloned());
    if !draft.is_legacy {
        return draft.set("tags_all", all);
    }
    // The old SDK cannot plan an empty map, or an empty value, for a computed attribute.
    let has_blank = all.entries().iter().any(|(_, value)| value.as_str() == Some(""));
    if !draft.is_create() && equivalent(draft.prior.field("tags_all"), &all) && !(has_blank && draft.changes("tags")) {
        if draft.prior.field("tags_all").is_null() && !draft.changes("tags") {
            draft.keep("tags_all");
        }
    } else if has_blank || (all.entries().is_empty() && draft.is_create()) {
        draft.recompute("tags_all");
    } else if !all.entries().is_empty() || draft.changes("tags") {
        draft.set("tags_all", all);
    }
}

/// Whether the edit adds a block with nothing in it, which the provider then takes for none.
pub fn adds_blank_block(edit: &Edit) -> bool {
    !edit.is_create() && is_zero(edit.old) && matches!(edit.new.elements(), [block] if is_zero_block(block))
}
