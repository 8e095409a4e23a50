//! Roles, users and their policies.

use crate::provider::packed::Habit::{self, *};
use crate::provider::packed::{Fields, is_zero, json_text, policy};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "iam_role" => &[
            Same("assume_role_policy inline_policy.policy", policy::same),
            Identity("inline_policy", "name policy"),
            IgnoredIf("inline_policy", |edit| {
                edit.path.len() == 1
                    && !edit.is_create()
                    && is_zero(edit.old)
                    && edit.new.is_known()
                    && edit.new.elements().iter().all(|one| !one.has("name"))
            }),
            Rewrites("assume_role_policy", json_text::sorted),
            Rewrites("inline_policy.policy", json_text::version_first),
        ],
        "iam_policy" => &[Same("policy", policy::same), Rewrites("policy", json_text::sorted)],
        "iam_role_policy" | "iam_user_policy" | "iam_group_policy" => {
            &[Same("policy", policy::same), Rewrites("policy", json_text::version_first)]
        }
        "iam_openid_connect_provider" => &[Same("url", |old, new| Some(old) == new.strip_prefix("https://"))],
        "iam_user_ssh_key" => {
            &[Same("public_key", |old, new| old.split_whitespace().take(2).eq(new.split_whitespace().take(2)))]
        }
        "iam_server_certificate" => {
            &[Same("certificate_body certificate_chain private_key", |old, new| old.trim() == new.trim())]
        }
        _ => &[],
    }
}
