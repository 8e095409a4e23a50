//! Checking `moved` and `removed` blocks against what the configuration still declares.

use rustc_hash::FxHashMap;

use super::moves::Move;
use super::scope::{ScopeId, Slot};
use super::walk::Walk;
use crate::addr::Key;
use crate::config::{Address, Config};
use crate::diag::Diagnostic;
use crate::graph::Item;

pub fn check_removed(config: &Config, diagnostics: &mut Vec<Diagnostic>) {
    for (id, placed) in config.modules.iter().enumerate() {
        for removed in &placed.module.removed {
            let Some(target) = config.descend(id, removed.from.modules.iter().map(|(name, _)| name)) else { continue };
            let (kind, span) = match &removed.from.resource {
                Some((name, _)) => {
                    ("resource", config.modules[target].module.resources.get(name).map(|resource| &resource.span))
                }
                None => ("module", config.call_of(target).map(|call| &call.span)),
            };
            diagnostics.extend(span.map(|span| {
                let detail =
                    format!("The removed block at {} names {}, so this block must go.", removed.span, removed.from);
                Diagnostic::error(format!("Removed {kind} still exists"), detail).at(span)
            }));
        }
    }
}

impl Walk {
    /// After the walk, when the instances are known.
    pub(super) fn check_moves(&self, moves: &[Move]) {
        let (mut destinations, mut sources) = (FxHashMap::default(), FxHashMap::default());
        for (statement, span) in moves.iter().filter_map(|statement| Some((statement, statement.span.as_ref()?))) {
            for scope in self.scopes_by_module[statement.module].iter().copied() {
                let whole = |end: &Address| (self.scopes[scope].address.qualify(end), statement.is_of_instance());
                let (from, to) = (whole(&statement.from), whole(&statement.to));
                let other_destination = destinations.entry(from.clone()).or_insert((to.clone(), span)).clone();
                let other_source = sources.entry(to.clone()).or_insert((from.clone(), span)).clone();
                let (summary, detail) = if from == to {
                    ("Redundant move statement", "from and to are the same.".to_string())
                } else if self.declares(scope, &statement.from, statement.is_of_instance()) {
                    (
                        "Moved object still exists",
                        format!("This moves {} away, but the configuration still declares it.", from.0),
                    )
                } else if other_destination.0 != to {
                    (
                        "Ambiguous move statements",
                        format!("The block at {} moves {} somewhere else.", other_destination.1, from.0),
                    )
                } else if other_source.0 != from {
                    (
                        "Ambiguous move statements",
                        format!("The block at {} moves something else to {}.", other_source.1, to.0),
                    )
                } else {
                    continue;
                };
                let _ = self.fail::<()>(Diagnostic::error(summary, detail).at(span));
            }
        }
    }

    fn declares(&self, scope: ScopeId, address: &Address, is_instance: bool) -> bool {
        let call = |scope, name| self.module_of(scope).calls.get_index_of(name);
        let descend = |calls: &[(simulate_value::Str, Key)]| {
            calls.iter().try_fold(scope, |scope, (name, key)| {
                self.child_scope(scope, self.module_of(scope).calls.get_index_of(name)?, key)
            })
        };
        let found = match (&address.resource, address.modules.split_last()) {
            (Some((name, key)), _) => descend(&address.modules).and_then(|scope| {
                match self.slot(scope, Item::Resource(self.module_of(scope).resources.get_index_of(name)?)) {
                    Some(Slot::Resource { instances: Some(all), .. }) if is_instance => {
                        Some(all.iter().any(|one| one.key == *key))
                    }
                    _ => Some(!is_instance),
                }
            }),
            (None, _) if is_instance => descend(&address.modules).map(|_| true),
            (None, last) => last.and_then(|((name, _), outer)| call(descend(outer)?, name)).map(|_| true),
        };
        found == Some(true)
    }
}
