//! Autoscaling groups.

use crate::provider::packed::Habit::{self, *};
use crate::provider::packed::{Draft, Fields, is_zero};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "autoscaling_group" => &[
            IgnoredIf("instance_maintenance_policy", |edit| {
                is_zero(edit.prior.field("instance_maintenance_policy"))
                    && edit.int("instance_maintenance_policy.min_healthy_percentage") == -1
            }),
            Adjust(launch_templates),
        ],
        _ => &[],
    }
}

/// A template's id and name go together, so a change to one outdates the other. The provider cannot plan an unknown
/// inside a block, and plans this word instead.
fn launch_templates(draft: &mut Draft) {
    let mixed = "mixed_instances_policy.launch_template.launch_template_specification.launch_template_";
    for prefix in ["launch_template.", mixed] {
        let (id, name) = (format!("{prefix}id"), format!("{prefix}name"));
        if draft.changes(&name) && !draft.text(&name).is_empty() {
            draft.set(&id, "unknown");
        }
    }
    // Writing the policy back turns its unset numbers into zeros.
    if draft.is_create() && draft.has(&format!("{mixed}id")) {
        for name in ["on_demand_base_capacity", "on_demand_percentage_above_base_capacity", "spot_instance_pools"] {
            let name = format!("mixed_instances_policy.instances_distribution.{name}");
            if draft.config.field(&name).is_null() {
                draft.set(&name, 0_i64);
            }
        }
    }
}
