//! Zones and records.

use crate::provider::packed::Edit;
use crate::provider::packed::Habit::{self, *};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "route53_zone" => &[Rewrites("name", plain_name), Identity("vpc", "vpc_id")],
        "route53_record" => &[Rewrites("name alias.name", plain_name), IgnoredIf("name", is_same_in_zone)],

        _ => &[],
    }
}

fn plain_name(name: &str) -> String {
    name.strip_suffix('.').filter(|name| !name.is_empty()).unwrap_or(name).to_lowercase()
}

fn is_same_in_zone(edit: &Edit) -> bool {
    edit.old.as_str().zip(edit.new.as_str()).is_some_and(|(old, new)| plain_name(old) == new)
}
