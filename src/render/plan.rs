//! A plan for people.

use super::Style;
use super::tally::Tally;
use crate::plan::Plan;

/// All of the plan but its diagnostics.
pub fn plan_text(plan: &Plan, _style: Style) -> String {
    let changes = plan.changes.iter().filter(|change| change.is_visible());
    let lines: String = changes.map(|change| format!("  # {}: {:?}\n", change.address, change.action)).collect();
    format!("{lines}\nPlan: {}\n", Tally::of(&plan.changes))
}
