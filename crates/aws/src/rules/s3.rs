//! Plan rules for S3 buckets and objects.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft, json_text};
use simulate_value::{Type, Value};

use super::common::POLICY;

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "s3_bucket" | "s3_bucket_policy" | "s3_access_point" => POLICY,
        "s3_bucket_website_configuration" => &[StateFunc("routing_rules", json_text::sorted)],
        "s3_bucket_versioning" => &[CustomizeDiff(versioning)],
        "s3_bucket_lifecycle_configuration" => &[CustomizeDiff(lifecycle), CustomizeDiff(super::common::keep_region)],
        _ => &[],
    }
}

pub fn rules_since_6(name: &str) -> &'static [PlanRule] {
    if checks_owner(name) { &[ForceNewIf(OWNER, |change| change.was_set())] } else { &[] }
}

const OWNER: &str = "expected_bucket_owner";

fn checks_owner(name: &str) -> bool {
    let parts = "acl cors_configuration logging server_side_encryption_configuration versioning website_configuration";
    name.rsplit_once("s3_bucket_").is_some_and(|(_, part)| parts.split(' ').any(|other| other == part))
}

/// Naming a bucket's owner for the first time is an update only if that is the caller's own account.
pub fn plan_bucket_owner(draft: &mut PlanDraft, account: Option<&str>) {
    if checks_owner(draft.type_name) && draft.updates(OWNER) && !draft.prior.has(OWNER) {
        match account {
            Some(account) => draft.replace_if(OWNER, draft.text(OWNER) != account),
            None => draft.doubt("whether expected_bucket_owner is the account that Terraform runs in"),
        }
    }
}

fn versioning(draft: &mut PlanDraft) {
    let status = "versioning_configuration.status";
    let old = draft.prior.text(status);
    if matches!(old, "Enabled" | "Suspended") && draft.text(status) == "Disabled" {
        draft.reject(format!("versioning_configuration.status cannot be updated from '{old}' to 'Disabled'"));
    }
}

/// The provider works out the unset members of each rule from those that are set.
fn lifecycle(draft: &mut PlanDraft) {
    let written = draft.config.field("rule");
    let rules = draft.field("rule").map_members(|step, rule| {
        let written = written.member(step).unwrap_or(rule).field("filter");
        let filter = |filter: &Value| {
            let mut filter = filter.clone();
            for size in ["object_size_greater_than", "object_size_less_than"] {
                filter = filter.with_attribute(size, written.field(size).clone());
            }
            let is_otherwise = ["and", "tag"].iter().any(|block| written.has(block))
                || !(filter.field("object_size_greater_than").is_null()
                    && filter.field("object_size_less_than").is_null());
            if is_otherwise { filter.with_attribute("prefix", written.field("prefix").clone()) } else { filter }
        };
        let transition = |transition: &Value| match transition.has("date") {
            true => transition.with_attribute("days", Value::null(Type::Number)),
            false => transition.clone(),
        };
        rule.with_attribute("filter", rule.field("filter").map_members(|_, one| filter(one)))
            .with_attribute("transition", rule.field("transition").map_members(|_, one| transition(one)))
    });
    draft.set("rule", rules);
}
