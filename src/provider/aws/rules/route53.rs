//! Zones, records and health checks.

use crate::provider::packed::Habit::{self, *};
use crate::provider::packed::{Draft, Edit, Fields};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "route53_zone" => &[Rewrites("name", plain_name), Identity("vpc", "vpc_id")],
        "route53_record" => &[Rewrites("name alias.name", plain_name), IgnoredIf("name", is_same_in_zone)],
        "route53_health_check" => &[Adjust(health_check)],
        _ => &[],
    }
}

fn plain_name(name: &str) -> String {
    name.strip_suffix('.').filter(|name| !name.is_empty()).unwrap_or(name).to_lowercase()
}

fn is_same_in_zone(edit: &Edit) -> bool {
    edit.old.as_str().zip(edit.new.as_str()).is_some_and(|(old, new)| plain_name(old) == new)
}

/// An address can be changed, but not taken away.
fn health_check(draft: &mut Draft) {
    draft.replace_if("ip_address", !draft.has("ip_address"));
}
