//! Plan rules for Auto Scaling groups.

use simulate_provider::sdk::PlanRule::{self, *};
use simulate_provider::sdk::{Fields, PlanDraft, is_zero};
use simulate_value::{Type, Value};

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "autoscaling_group" => &[
            DiffSuppressIf("instance_maintenance_policy", |edit| {
                is_zero(edit.prior.field("instance_maintenance_policy"))
                    && ["min", "max"]
                        .iter()
                        .any(|end| edit.int(&format!("instance_maintenance_policy.{end}_healthy_percentage")) == -1)
            }),
            CustomizeDiff(launch_templates),
        ],
        _ => &[],
    }
}

/// A template's id and name go together, so a change to one outdates the other. The provider cannot plan an unknown
/// inside a block, and plans this word instead.
fn launch_templates(draft: &mut PlanDraft) {
    let mixed = "mixed_instances_policy.launch_template.launch_template_specification.launch_template_";
    for prefix in ["launch_template.", mixed] {
        let (id, name) = (format!("{prefix}id"), format!("{prefix}name"));
        if draft.changes(&name) && !draft.text(&name).is_empty() {
            draft.set(&id, "unknown");
        }
    }
    if draft.is_create() && draft.has(&format!("{mixed}id")) {
        let name = "mixed_instances_policy";
        draft.set(name, written_back(draft.field(name), draft.config.field(name)));
    }
}

/// The provider sets the policy to what it has read of it, in which unset numbers and flags are zeros.
fn written_back(planned: &Value, configured: &Value) -> Value {
    match planned.ty() {
        Type::Number if configured.is_null() => 0_i64.into(),
        Type::Bool if configured.is_null() => false.into(),
        Type::List(block) if !planned.is_known() && is_zero(configured) => Value::list((*block).clone(), []),
        _ => planned.map_members(|step, member| written_back(member, configured.member(step).unwrap_or(member))),
    }
}
