//! What probing cannot learn about the provider's resource types, in a file per service.

mod acm;
mod common;

use simulate_value::Value;

pub use common::{plan_region, plan_tags};

use crate::provider::Problem;
use crate::provider::packed::Habit;

pub fn habits(type_name: &str, _major_version: u64) -> Vec<Habit> {
    let name = type_name.strip_prefix("aws_").unwrap_or(type_name);
    [common::HABITS, acm::habits(name)].concat()
}

pub fn validate(_type_name: &str, _config: &Value) -> Vec<Problem> {
    Vec::new()
}
