//! Plan rules for KMS keys, SSM parameters and Secrets Manager.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft};

use super::common::POLICY;

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "kms_key"
        | "kms_key_policy"
        | "kms_external_key"
        | "kms_replica_key"
        | "secretsmanager_secret"
        | "secretsmanager_secret_policy"
        | "efs_file_system_policy" => POLICY,
        "kms_alias" => &[DiffSuppress("target_key_id", |old, new| old.rsplit('/').next() == new.rsplit('/').next())],
        "ssm_parameter" => &[
            NoForceNew("tier"),
            DiffSuppress("tier", |old, new| !old.is_empty() && new == "Intelligent-Tiering"),
            UseStateForUnknown("version value insecure_value"),
            ComputedIf("has_value_wo", "value_wo_version"),
            CustomizeDiff(parameter),
        ],
        "secretsmanager_secret_version" => &[ForceNewIf("secret_string", |change| {
            // The same secret may move to the write-only argument.
            let moved = change.draft.config.field("secret_string_wo");
            let had_one = change.was_set() || change.draft.prior.flag("has_secret_string_wo");
            let reads_as_unset = change.new.is_null() || !change.new.is_known();
            had_one && !(reads_as_unset && (moved == change.old || (moved.is_null() && !change.has("secret_binary"))))
        })],
        _ => &[],
    }
}

fn parameter(draft: &mut PlanDraft) {
    draft.replace_if("tier", draft.prior.text("tier") == "Advanced" && draft.text("tier") == "Standard");
    let (by_value, by_insecure_value) = (draft.updates("value"), draft.updates("insecure_value"));
    if by_value || draft.updates("description") {
        draft.recompute("version");
    }
    if by_insecure_value {
        draft.recompute("value");
    } else if by_value && draft.prior.has("insecure_value") {
        draft.recompute("insecure_value");
    }
}
