//! Objects in state that the configuration no longer wants, and `-destroy`.

use rustc_hash::FxHashSet;
use simulate_config::state::{StoredInstance, StoredObject};
use simulate_config::{ModuleId, Repeat};
use simulate_eval::addr::{InstanceAddress, Key, Mode};
use simulate_syntax::diag::Diagnostic;

use super::Reason;
use crate::configured::Configured;
use crate::graph::{Item, NodeId};
use crate::walk::Walker;
use crate::walk_output::{Visited, WalkOutput};
use crate::{Action, Change, NodeValue, ScopeId};

/// What the walk has found out about an address whose block exists.
enum OrphanStatus {
    Wanted(ScopeId),
    Unwanted(Option<ScopeId>, Reason),
    /// Its module's or its own instances are unknown to simulate. It has the block that says so.
    Undecided(Option<(NodeId, ScopeId)>),
}

struct Removal {
    action: Action,
    reason: Option<Reason>,
    doubt: Option<String>,
}

impl Removal {
    const PLAIN: Removal = Removal { action: Action::Delete, reason: None, doubt: None };
}

impl Walker {
    fn orphan_status(&self, node: NodeId, address: &InstanceAddress) -> OrphanStatus {
        let mut scope = ScopeId::ROOT;
        for (name, key) in address.module.0.iter() {
            let Some(call) = self.module_of(scope).calls.get_index_of(name) else {
                return OrphanStatus::Undecided(None);
            };
            scope = match (self.child_scope(scope, call, key), self.node_value(scope, Item::Call(call))) {
                (Some(child), _) => child,
                (None, Some(NodeValue::Call(_))) => return OrphanStatus::Unwanted(None, Reason::DeleteBecauseNoModule),
                (None, _) => {
                    let call = self.graph().id(self.scopes[scope].module, Item::Call(call));
                    return OrphanStatus::Undecided(Some((call, scope)));
                }
            };
        }
        let Some(NodeValue::Resource { instances: Some(instances), .. }) =
            self.node_value(scope, self.graph().node(node).item)
        else {
            return OrphanStatus::Undecided(Some((node, scope)));
        };
        if instances.binary_search_by(|instance| instance.key.cmp(&address.key)).is_ok() {
            return OrphanStatus::Wanted(scope);
        }
        let reason = match (&address.key, self.graph().resource(node).map(|resource| &resource.repeat)) {
            (Key::Index(_), Some(Repeat::Count(_))) => Reason::DeleteBecauseCountIndex,
            (Key::Name(_), Some(Repeat::ForEach(_))) => Reason::DeleteBecauseEachKey,
            _ => Reason::DeleteBecauseWrongRepetition,
        };
        OrphanStatus::Unwanted(Some(scope), reason)
    }

    fn stored_in(&self, node: Option<NodeId>) -> impl Iterator<Item = (&InstanceAddress, &StoredInstance)> {
        let addresses =
            self.stored.get(&node).into_iter().flatten().filter(|address| address.resource.mode == Mode::Managed);
        addresses.filter_map(|address| self.request.prior.instances.get_key_value(address))
    }

    /// An object is destroyed through the instance of a provider configuration that made it.
    fn require_provider_instance(
        &self,
        node: NodeId,
        address: &InstanceAddress,
        stored: &StoredInstance,
        out: &mut WalkOutput,
    ) -> Visited {
        let binding = self.graph().node(node).binding.as_ref().filter(|binding| binding.provider_key.is_some());
        let is_keyed = stored.provider.alias.as_ref().is_some_and(|alias| alias.contains('['));
        let is_gone =
            |all: &Vec<Configured>| !all.iter().any(|one| one.address == stored.provider || one.key.is_symbolic());
        if !(is_keyed && binding.is_some_and(|binding| is_gone(&self.configured[binding.provider]))) {
            return Ok(());
        }
        let detail = format!(
            "Destroying {address} needs {}, which is gone. Keep that key in the provider's for_each until the object is destroyed.",
            stored.provider
        );
        out.fail(Diagnostic::error("Provider instance not present", detail))
    }

    /// The instances of a block that it no longer has, and deposed objects.
    pub(super) fn plan_orphans(&self, node: NodeId, out: &mut WalkOutput) -> Visited {
        let mut outcome = Ok(());
        for (address, stored) in self.stored_in(Some(node)) {
            let planned = match self.orphan_status(node, address) {
                // Terraform does not narrow by key among module instances that are gone.
                OrphanStatus::Wanted(_) | OrphanStatus::Unwanted(Some(_), _)
                    if !self.request.selection.has_instance(node, address) =>
                {
                    Ok(())
                }
                OrphanStatus::Wanted(scope) => {
                    self.plan_deposed(Some(node), Some(scope), address, stored, Action::Delete, out)
                }
                OrphanStatus::Unwanted(scope, reason) => {
                    self.require_provider_instance(node, address, stored, out).and_then(|()| {
                        let removal = Removal { reason: Some(reason), ..Removal::PLAIN };
                        self.plan_removal(Some(node), scope, address, stored, removal, out)
                    })
                }
                // If the plan succeeds at all, it is without that instance.
                OrphanStatus::Undecided(Some(block))
                    if self.earlier_premises().is_some()
                        && out.failed_if_present.contains(&block)
                        && !out.change_positions.contains_key(address) =>
                {
                    let doubt = Some("whether it still exists, in which case its block has an error".into());
                    self.plan_removal(Some(node), None, address, stored, Removal { doubt, ..Removal::PLAIN }, out)
                }
                OrphanStatus::Undecided(_) => Ok(()),
            };
            outcome = planned.and(outcome);
        }
        outcome
    }

    /// The objects whose block is gone. Nothing depends on them, so their errors stop nothing.
    pub(super) fn plan_undeclared(&self, out: &mut WalkOutput) {
        let graph = self.graph();
        for (address, stored) in
            self.stored_in(None).filter(|(address, _)| self.request.selection.has_undeclared(graph, address))
        {
            if graph.config.is_left_out(address.module.calls()) {
                continue;
            }
            let has_moved = self.request.moved_from.contains_key(address);
            let reason =
                if has_moved { Reason::DeleteBecauseNoMoveTarget } else { Reason::DeleteBecauseNoResourceConfig };
            let action = if self.is_forgotten(address) { Action::Forget } else { Action::Delete };
            let removal = Removal { action, reason: Some(reason), doubt: None };
            let _ = self
                .require_provider(address, stored, out)
                .and_then(|()| self.plan_removal(None, None, address, stored, removal, out));
            // The module that held it has a pending change, which a depends_on can wait for.
            let mut module = ModuleId::ROOT;
            for name in address.module.calls() {
                let Some(call) = graph.module(module).calls.get_index_of(name) else { break };
                out.pending.insert(graph.id(module, Item::CallEnd(call)));
                module = graph.config.modules[module].children[call];
            }
        }
    }

    /// Only the root's default configurations exist without a block.
    fn require_provider(&self, address: &InstanceAddress, stored: &StoredInstance, out: &mut WalkOutput) -> Visited {
        let provider = &stored.provider;
        let alias = provider.alias.as_deref().and_then(|alias| alias.split('[').next()).map(Into::into);
        let block = simulate_config::state::ProviderAddress { alias, ..provider.clone() };
        if (provider.module.is_empty() && provider.alias.is_none())
            || self.graph().providers.iter().any(|slot| slot.address == block)
        {
            return Ok(());
        }
        let detail = format!(
            "Destroying {address} needs {provider}, which is gone. Put the provider block back until the object is destroyed."
        );
        out.fail(Diagnostic::error("Provider configuration not present", detail))
    }

    /// Whether a `removed` block with `destroy = false` covers `address`.
    fn is_forgotten(&self, address: &InstanceAddress) -> bool {
        let config = &self.graph().config;
        (0..=address.module.0.len()).any(|depth| {
            let removed = config
                .descend(ModuleId::ROOT, address.module.calls().take(depth))
                .map(|id| &config.modules[id].module.removed[..]);
            removed
                .unwrap_or_default()
                .iter()
                .filter(|removed| removed.from.contains_block(address.module.calls().skip(depth), &address.resource))
                .any(|removed| removed.destroy.map_or_else(|| self.runtime.is_opentofu(), |destroy| !destroy))
        })
    }

    fn removal(
        &self,
        address: &InstanceAddress,
        stored: &StoredInstance,
        object: &StoredObject,
        action: Action,
        out: &mut WalkOutput,
    ) -> Visited<Change> {
        let read = self
            .planner
            .configuration
            .decode_stored(address, &stored.provider.source, object)
            .or_else(|errors| out.fail_all(errors))?;
        Ok(Change { before: read.value, ..Change::new(read.address, read.provider, read.schema, action) })
    }

    fn plan_deposed(
        &self,
        node: Option<NodeId>,
        scope: Option<ScopeId>,
        address: &InstanceAddress,
        stored: &StoredInstance,
        action: Action,
        out: &mut WalkOutput,
    ) -> Visited {
        stored.deposed.iter().try_for_each(|(key, object)| {
            self.record_change(
                node,
                scope,
                Change { deposed: Some(key.clone()), ..self.removal(address, stored, object, action, out)? },
                out,
            );
            Ok(())
        })
    }

    fn plan_removal(
        &self,
        node: Option<NodeId>,
        scope: Option<ScopeId>,
        address: &InstanceAddress,
        stored: &StoredInstance,
        Removal { action, reason, doubt }: Removal,
        out: &mut WalkOutput,
    ) -> Visited {
        self.plan_deposed(node, scope, address, stored, action, out)?;
        let Some(object) = &stored.current else { return Ok(()) };
        let doubt = doubt.or_else(|| self.doubt_of_removal(node, address, &object.simulated));
        let is_possible = doubt.is_some();
        self.record_change(
            node,
            scope,
            Change { reason, doubt, ..self.removal(address, stored, object, action, out)? },
            out,
        );
        node.and_then(|node| self.graph().resource(node))
            .map_or(Ok(()), |resource| self.refuse_protected(resource, address, is_possible, out))
    }

    /// With targets, a destroy takes what depends on them instead of what they depend on.
    pub(super) fn plan_destroy(&self, out: &mut WalkOutput) {
        let graph = self.graph();
        let all: Vec<_> = self
            .stored
            .keys()
            .flat_map(|node| self.stored_in(*node).map(move |(address, stored)| (*node, address, stored)))
            .collect();
        let mut pending: Vec<_> = all.iter().filter(|(_, address, _)| self.request.selection.names(address)).collect();
        let (mut doomed, mut followed): (FxHashSet<_>, FxHashSet<_>) =
            (pending.iter().map(|(_, address, _)| *address).collect(), Default::default());
        while let Some((_, address, _)) = pending.pop().filter(|_| !self.request.selection.targets.is_empty()) {
            let name = address.block();
            if followed.insert(name.clone()) {
                let needs_it = |stored: &StoredInstance| {
                    stored.current.as_ref().is_some_and(|object| object.dependencies.contains(&name))
                };
                pending.extend(all.iter().filter(|(_, address, stored)| needs_it(stored) && doomed.insert(*address)));
            }
        }
        for (node, address, stored) in all.iter().filter(|(_, address, _)| doomed.contains(address)) {
            let _ = self.plan_removal(
                node.filter(|node| graph.is_managed(*node)),
                None,
                address,
                stored,
                Removal::PLAIN,
                out,
            );
        }
    }
}
