//! Plan rules for Route 53 zones and records.

use simulate_provider::sdk::Edit;
use simulate_provider::sdk::PlanRule::{self, *};

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "route53_zone" => &[StateFunc("name", plain_name), SetHash("vpc", "vpc_id")],
        "route53_record" => &[StateFunc("name alias.name", plain_name), DiffSuppressIf("name", is_same_in_zone)],
        _ => &[],
    }
}

fn plain_name(name: &str) -> String {
    name.strip_suffix('.').filter(|name| !name.is_empty()).unwrap_or(name).to_lowercase()
}

fn is_same_in_zone(edit: &Edit) -> bool {
    edit.old.as_str().zip(edit.new.as_str()).is_some_and(|(old, new)| plain_name(old) == new)
}
