//! Plan rules for IAM roles, users and their policies.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, is_zero, json_text, policy};

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "iam_role" => &[
            DiffSuppress("assume_role_policy inline_policy.policy", policy::same),
            SetHash("inline_policy", "name policy"),
            DiffSuppressIf("inline_policy", |edit| {
                edit.path.len() == 1
                    && !edit.is_create()
                    && is_zero(edit.old)
                    && edit.new.is_known()
                    && edit.new.elements().iter().all(|one| !one.has("name") && !one.has("policy"))
            }),
            StateFunc("assume_role_policy", json_text::sorted),
            StateFunc("inline_policy.policy", json_text::version_first),
        ],
        "iam_policy" => &[DiffSuppress("policy", policy::same), StateFunc("policy", json_text::sorted)],
        "iam_role_policy" | "iam_user_policy" | "iam_group_policy" => {
            &[DiffSuppress("policy", policy::same), StateFunc("policy", json_text::version_first)]
        }
        "iam_openid_connect_provider" => &[DiffSuppress("url", |old, new| Some(old) == new.strip_prefix("https://"))],
        "iam_user_ssh_key" => {
            &[DiffSuppress("public_key", |old, new| old.split_whitespace().take(2).eq(new.split_whitespace().take(2)))]
        }
        "iam_server_certificate" => {
            &[DiffSuppress("certificate_body certificate_chain private_key", |old, new| old.trim() == new.trim())]
        }
        _ => &[],
    }
}
