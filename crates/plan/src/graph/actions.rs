//! Actions and their triggers in the graph.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use simulate_config::ActionBlock;
use simulate_eval::schema::{BoundBody, Schema};
use simulate_provider::Catalog;
use simulate_syntax::Body;
use simulate_syntax::diag::{Diagnostic, did_you_mean};

use super::{BoundResource, Graph, Item, Link, NodeId};

impl Graph {
    pub fn action(&self, id: NodeId) -> Option<&ActionBlock> {
        let Item::Action(position) = self.node(id).item else { return None };
        Some(&self.module(self.node(id).module).actions[position])
    }

    /// Where the provider's actions are not known, the configuration is taken as written.
    pub(super) fn bind_action(
        &mut self,
        catalog: &Catalog,
        id: NodeId,
        action: &ActionBlock,
    ) -> Result<(), Diagnostic> {
        let provider =
            self.find_provider(catalog, self.node(id).module, &action.provider, &mut None)?.ok_or_else(|| {
                let detail = format!(
                    "{} uses {}, but no provider block with that alias reaches its module.",
                    self.name(id),
                    action.provider
                );
                Diagnostic::error("Provider configuration not present", detail).at(&action.span)
            })?;
        self.providers[provider].is_used = true;
        let (source, type_name) = (&self.providers[provider].address.source, &*action.name.type_name);
        let (schemas, body) =
            (catalog.action_schemas(source), action.config.clone().unwrap_or_else(|| Body::empty(&action.span)));
        let body = match &schemas {
            None => BoundBody::inferred(&body),
            Some(schemas) => BoundBody::new(
                &body,
                schemas.get(type_name).ok_or_else(|| {
                    let hint = did_you_mean(type_name, schemas.keys());
                    let detail = format!("The provider {} has no action {type_name:?}.{hint}", source.name);
                    Diagnostic::error("Invalid action type", detail).at(&action.span)
                })?,
            ),
        };
        let schema = schemas.is_some().then(|| Arc::new(Schema { version: 0, block: body.schema.clone() }));
        self.node_mut(id).binding = Some(Box::new(BoundResource::new(provider, None, body, schema)));
        Ok(())
    }

    /// The nodes of a resource's `action_trigger` blocks.
    pub(super) fn triggers_of(&self, resource: NodeId) -> impl Iterator<Item = NodeId> {
        self.dependents(resource).filter(move |id| self.owner_of(*id) == Some(resource))
    }

    /// The resource that a trigger is written in.
    fn owner_of(&self, trigger: NodeId) -> Option<NodeId> {
        let node = self.node(trigger);
        let Item::Trigger(position) = node.item else { return None };
        Some(self.id(node.module, Item::Resource(self.module(node.module).triggers[position].0)))
    }

    /// At apply, a trigger with a `before_` event precedes its resource, so it cannot need anything that follows it.
    pub fn refuse_cycle_before(&self, trigger: NodeId) -> Result<(), Diagnostic> {
        let is_before = |id: &NodeId| {
            let node = self.node(*id);
            matches!(node.item, Item::Trigger(i) if self.module(node.module).trigger(i).1.has_before_event())
        };
        let (mut reached_from, mut queue) = (FxHashMap::default(), VecDeque::from([trigger]));
        while let Some(node) = queue.pop_front() {
            let owner = self.owner_of(node).map(|owner| (owner, Link::Structure));
            let needed = self.dependencies(node).filter(|link| Some(*link) != owner);
            for (next, link) in needed.chain(self.triggers_of(node).filter(is_before).map(|id| (id, Link::Structure))) {
                reached_from.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    (node, link)
                });
            }
        }
        match super::cycle::path_back(trigger, &reached_from) {
            cycle if cycle.is_empty() => Ok(()),
            cycle => Err(self.describe(&cycle)),
        }
    }
}
