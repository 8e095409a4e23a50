//! Changes around `create_before_destroy` for which Terraform finds no order, and reports a cycle.

use rustc_hash::FxHashSet;
use simulate_config::state::StoredObject;
use simulate_syntax::diag::{Diagnostic, Kind};

use crate::walk::Walker;
use crate::walk_output::WalkOutput;
use crate::{Action, Change};

/// Addresses of resource blocks, as state lists an object's dependencies.
type Blocks = FxHashSet<String>;

fn need<'a>(object: &'a StoredObject, blocks: &Blocks) -> Option<&'a String> {
    object.dependencies.iter().take_while(|_| !blocks.is_empty()).find(|block| blocks.contains(*block))
}

impl Walker {
    pub(super) fn check_destroy_order(&self, out: &mut WalkOutput) {
        let current = out.changes.iter().filter(|change| change.deposed.is_none());
        let Some(mut cycle) = self.cycle_among(current.clone()) else { return };
        match self.cycle_among(current.filter(|change| !change.is_possible())) {
            Some(certain) => cycle = certain,
            None => {
                cycle = cycle.downgraded().of_kind(Kind::Excused);
                cycle.add_paragraph("That is an error only if these changes happen, which simulate cannot tell.");
            }
        }
        out.diagnostics.push(cycle);
    }

    fn cycle_among<'c>(&self, current: impl Iterator<Item = &'c Change> + Clone) -> Option<Diagnostic> {
        let doing = |action| {
            let changes = current.clone().filter(move |change| change.action == action);
            changes.filter_map(|change| Some((change, self.request.prior.current(&change.address)?)))
        };
        let block = |(change, _): (&Change, _)| change.address.block();
        let replaced: Blocks = doing(Action::DeleteThenCreate).map(block).collect();
        let forgotten: Blocks = doing(Action::Forget).map(block).collect();
        let (last, first): (Vec<_>, Vec<_>) = doing(Action::Delete).partition(|(_, gone)| gone.create_before_destroy);
        let removed: Blocks = first.into_iter().map(block).chain(forgotten.iter().cloned()).collect();
        let last_after_forgotten: Blocks =
            last.iter().copied().filter(|(_, gone)| need(gone, &forgotten).is_some()).map(block).collect();

        let outlives_replaced = doing(Action::CreateThenDelete).chain(last).find_map(|(change, object)| {
            let (gone, needed) = (&change.address, need(object, &replaced)?);
            let detail = format!(
                "{gone} has create_before_destroy, so it goes only after the new {needed} exists. But the old {needed} \
                 is destroyed first, and {gone} depends on it. Change {gone} in an apply of its own, or give {needed} create_before_destroy."
            );
            Some(Diagnostic::error(format!("Cycle: {gone} (destroy), {needed} (destroy), {needed}"), detail))
        });
        let outlives_removed = || {
            doing(Action::CreateThenDelete).find_map(|(change, object)| {
                let (gone, needed) = (&change.address, need(object, &removed)?);
                let detail = format!(
                    "{gone} is replaced with create_before_destroy, and in state it depends on {needed}, of which this plan \
                     removes an object. Terraform finds no order for the two. Remove that in an apply of its own."
                );
                Some(Diagnostic::error(format!("Cycle: {gone} (destroy), {needed}, {gone}"), detail))
            })
        };
        let lies_between = || {
            doing(Action::Update).find_map(|(change, object)| {
                let (updated, gone, needed) =
                    (&change.address, need(object, &last_after_forgotten)?, need(object, &forgotten)?);
                let detail = format!(
                    "{gone} has create_before_destroy, so it goes only after {updated} is updated. But it depends on \
                     {needed}, which is forgotten first. Forget {needed} in an apply of its own."
                );
                Some(Diagnostic::error(format!("Cycle: {updated}, {needed} (forget), {gone} (destroy)"), detail))
            })
        };
        outlives_replaced.or_else(outlives_removed).or_else(lies_between)
    }
}
