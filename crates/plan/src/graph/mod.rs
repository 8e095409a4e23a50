//! The dependency graph of a configuration's blocks. It is static: a node stands for all its instances.

use simulate_config::ModuleId;

mod actions;
mod binding;
mod blocks;
mod build;
mod cycle;
mod providers;
mod references;
mod selection;
mod target;

use std::sync::Arc;

pub use binding::{BoundResource, Narrowed};
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
pub use references::EACH_WITHOUT_FOR_EACH;
use rustc_hash::FxHashSet;
pub use selection::Selection;
use simulate_config::state::ProviderAddress;
use simulate_config::{Config, Module, Repeat, Resource};
use simulate_eval::addr::Mode;
use simulate_eval::schema::BoundBody;
use simulate_provider::Provider;
use simulate_syntax::diag::{Diagnostic, Span};
pub use target::ReferenceTarget;
use typed_index_collections::TiVec;

simulate_config::position! {
    /// A position among the nodes of a [`Graph`].
    NodeId
}

/// What a node is, with its position among its module's declarations of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Variable(usize),
    Local(usize),
    Resource(usize),
    /// A module call's `count` or `for_each`. Everything in the called module comes after it.
    Call(usize),
    /// Comes after everything in the called module, and stands for the module as a whole.
    CallEnd(usize),
    Output(usize),
    Check(usize),
    Action(usize),
    /// An `action_trigger` block. It comes after its resource, whose change decides what is invoked.
    Trigger(usize),
    /// A position in [`Graph::providers`].
    Provider(usize),
}

/// Why one node comes after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Reference,
    DependsOn,
    /// Nesting in a module, a resource's provider, or an import's id.
    Structure,
}

pub struct Node {
    pub module: ModuleId,
    pub item: Item,
    /// What is wrong with the block as it is written. Like any error, it shows only if the walk gets this far.
    pub problems: Vec<Diagnostic>,
    /// For a resource or an action whose provider and type exist.
    pub binding: Option<Box<BoundResource>>,
}

/// Picks an instance of a provider configuration that has `for_each`.
#[derive(Clone)]
pub struct ProviderKey {
    pub expr: simulate_syntax::Expr,
    /// The module in whose call it is written, unless it is in the resource block.
    pub passed_to: Option<ModuleId>,
}

/// A provider configuration, written or implied.
pub struct ProviderSlot {
    pub address: ProviderAddress,
    pub node: NodeId,
    pub unconfigured: Arc<dyn Provider>,
    /// `None` with no provider block.
    pub body: Option<BoundBody>,
    pub repeat: Repeat,
    /// Whether any resource uses it. One that none uses is never configured.
    pub is_used: bool,
    pub other_version: Option<simulate_provider::OtherVersion>,
}

pub struct Graph {
    pub config: Arc<Config>,
    /// An edge leads from a node to one that it depends on.
    edges: DiGraph<Node, Link>,
    /// The first node of each module. The rest follow in the order of [`Item`].
    first_nodes: TiVec<ModuleId, usize>,
    pub providers: Vec<ProviderSlot>,
    /// Each node after all that it depends on.
    pub order: Vec<NodeId>,
    /// Whether any resource is taken as written, for want of a pack.
    pub lacks_a_schema: bool,
    /// With no targets, the nodes that have `create_before_destroy`, of their own or from a dependent.
    creating_first: FxHashSet<NodeId>,
    /// The arguments of modules that are not installed which rest on those modules' own outputs.
    pub late_arguments: FxHashSet<(NodeId, simulate_value::Str)>,
}

/// A kind of item, and how many of them a module declares.
type Section = (fn(usize) -> Item, usize);

fn sections(module: &Module) -> [Section; 9] {
    [
        (Item::Variable, module.variables.len()),
        (Item::Local, module.locals.len()),
        (Item::Resource, module.resources.len()),
        (Item::Call, module.calls.len()),
        (Item::CallEnd, module.calls.len()),
        (Item::Output, module.outputs.len()),
        (Item::Check, module.checks.len()),
        (Item::Action, module.actions.len()),
        (Item::Trigger, module.triggers.len()),
    ]
}

/// A module's items, in the order of [`offset`].
pub fn items(module: &Module) -> impl Iterator<Item = Item> + use<> {
    sections(module).into_iter().flat_map(|(item, count)| (0..count).map(item))
}

/// The position of an item among all those of its module.
pub fn offset(module: &Module, item: Item) -> usize {
    let (section, position) = match item {
        Item::Variable(position) => (0, position),
        Item::Local(position) => (1, position),
        Item::Resource(position) => (2, position),
        Item::Call(position) => (3, position),
        Item::CallEnd(position) => (4, position),
        Item::Output(position) => (5, position),
        Item::Check(position) => (6, position),
        Item::Action(position) => (7, position),
        Item::Trigger(position) => (8, position),
        Item::Provider(position) => (9, position),
    };
    sections(module)[..section].iter().map(|(_, count)| count).sum::<usize>() + position
}

impl NodeId {
    fn index(self) -> NodeIndex {
        NodeIndex::new(self.0)
    }

    fn at(index: NodeIndex) -> NodeId {
        NodeId(index.index())
    }
}

impl Graph {
    pub fn node_ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone + use<> {
        (0..self.node_count()).map(NodeId)
    }

    pub fn node_count(&self) -> usize {
        self.edges.node_count()
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.edges[id.index()]
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.edges[id.index()]
    }

    pub fn id(&self, module: ModuleId, item: Item) -> NodeId {
        match item {
            Item::Provider(position) => self.providers[position].node,
            _ => NodeId(self.first_nodes[module] + offset(self.module(module), item)),
        }
    }

    pub fn module(&self, id: ModuleId) -> &Module {
        &self.config.modules[id].module
    }

    pub fn resource(&self, id: NodeId) -> Option<&Resource> {
        let Node { module, item: Item::Resource(position), .. } = self.node(id) else { return None };
        Some(&self.module(*module).resources[*position])
    }

    pub fn is_managed(&self, id: NodeId) -> bool {
        self.resource(id).is_some_and(|resource| resource.name.mode == Mode::Managed)
    }

    pub fn dependencies(&self, id: NodeId) -> impl Iterator<Item = (NodeId, Link)> {
        self.edges.edges(id.index()).map(|edge| (NodeId::at(edge.target()), *edge.weight()))
    }

    pub fn dependents(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.edges.neighbors_directed(id.index(), Direction::Incoming).map(NodeId::at)
    }

    /// The node's address within its module, and where it is declared.
    pub fn declaration(&self, id: NodeId) -> (String, Option<&Span>) {
        let node = self.node(id);
        let module = self.module(node.module);
        match node.item {
            Item::Variable(i) => (format!("var.{}", module.variables[i].name), Some(&module.variables[i].span)),
            Item::Local(i) => {
                module.locals.get_index(i).map(|(name, l)| (format!("local.{name}"), Some(&l.span))).unwrap_or_default()
            }
            Item::Resource(i) => (module.resources[i].name.to_string(), Some(&module.resources[i].span)),
            Item::Call(i) | Item::CallEnd(i) => {
                (format!("module.{}", module.calls[i].name), Some(&module.calls[i].span))
            }
            Item::Output(i) => (format!("output.{}", module.outputs[i].name), Some(&module.outputs[i].span)),
            Item::Check(i) => (format!("check.{}", module.checks[i].name), Some(&module.checks[i].span)),
            Item::Action(i) => (module.actions[i].name.to_string(), Some(&module.actions[i].span)),
            Item::Trigger(i) => {
                let (resource, trigger) = module.trigger(i);
                (format!("{}.lifecycle.action_trigger[{}]", resource.name, module.triggers[i].1), Some(&trigger.span))
            }
            Item::Provider(i) => {
                let slot = &self.providers[i];
                (
                    ProviderAddress { module: Vec::new(), ..slot.address.clone() }.to_string(),
                    slot.body.as_ref().map(|body| &body.start),
                )
            }
        }
    }

    /// The node's whole address, with no instance keys.
    pub fn name(&self, id: NodeId) -> String {
        self.config.modules[self.node(id).module].qualify(self.declaration(id).0)
    }
}
