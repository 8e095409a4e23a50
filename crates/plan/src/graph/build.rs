//! Building the graph from a configuration.

use std::sync::Arc;

use petgraph::graph::DiGraph;
use petgraph::visit::DfsPostOrder;
use simulate_config::state::ProviderAddress;
use simulate_config::{Condition, Config, IgnoreChanges, ModuleCall, ModuleId, Provisioner, Repeat, Resource};
use simulate_eval::schema::BoundBody;
use simulate_eval::schema::fields::{missing_argument, unsupported_argument, unsupported_block};
use simulate_provider::Catalog;
use simulate_syntax::diag::{Diagnostic, Kind, has_errors};
use simulate_syntax::{Expr, Reference};

use super::references::Place;
use super::{Graph, Item, Link, Node, NodeId, items};

impl Graph {
    /// `given` are the root module's provider configurations that come from outside, and need no block.
    pub fn build(config: Arc<Config>, catalog: &Catalog, given: &[ProviderAddress]) -> Result<Graph, Vec<Diagnostic>> {
        let mut graph = Graph {
            config: config.clone(),
            edges: DiGraph::new(),
            first_nodes: Default::default(),
            providers: Vec::new(),
            order: Vec::new(),
            lacks_a_schema: false,
            creating_first: Default::default(),
            late_arguments: Default::default(),
        };
        for (id, placed) in config.modules.iter_enumerated() {
            graph.first_nodes.push(graph.node_count());
            for item in items(&placed.module) {
                graph.add_node(id, item);
            }
        }
        let mut errors = Vec::from_iter(graph.add_provider_blocks(catalog).err());
        for address in given {
            if graph.providers.iter().all(|slot| slot.address != *address) {
                errors.extend(
                    graph
                        .add_provider(catalog, ModuleId::ROOT, address.source.clone(), address.alias.clone(), None)
                        .err(),
                );
            }
        }
        graph.check_passed_providers(&mut errors);
        for (id, placed) in config.modules.iter_enumerated() {
            errors.extend(
                config
                    .call_of(id)
                    .into_iter()
                    .filter(|_| !placed.is_missing)
                    .flat_map(|call| check_call(call, &graph, id)),
            );
            for (position, resource) in placed.module.resources.values().enumerate() {
                if errors.is_empty() {
                    errors.extend(graph.bind(catalog, graph.id(id, Item::Resource(position)), resource).err());
                }
            }
            for (position, action) in placed.module.actions.values().enumerate() {
                if errors.is_empty() {
                    errors.extend(graph.bind_action(catalog, graph.id(id, Item::Action(position)), action).err());
                }
            }
        }
        graph.check_imports(&mut errors);
        if has_errors(&errors) {
            return Err(errors);
        }
        for id in graph.node_ids() {
            graph.link(id);
        }
        graph.lacks_a_schema =
            graph.edges.node_weights().flat_map(|node| &node.binding).any(|binding| !binding.has_pack);
        graph.refuse_cycles()?;
        graph.link_missing_modules();
        graph.arrange();
        Ok(graph)
    }

    pub(super) fn add_node(&mut self, module: ModuleId, item: Item) -> NodeId {
        NodeId::at(self.edges.add_node(Node { module, item, problems: Vec::new(), binding: None }))
    }

    fn link(&mut self, id: NodeId) {
        let mut linker = Linker { graph: self, id, links: Vec::new(), problems: Vec::new() };
        linker.link_node();
        let Linker { mut links, mut problems, .. } = linker;
        links.sort_by_key(|(target, link)| (std::cmp::Reverse(*target), *link as u8));
        links.dedup();
        for (target, link) in links.into_iter().filter(|(target, _)| *target != id) {
            self.edges.add_edge(id.index(), target.index(), link);
        }
        self.node_mut(id).problems.append(&mut problems);
        if let Some((parent, call)) = self.config.modules[self.node(id).module].parent {
            let (start, end) = (self.id(parent, Item::Call(call)), self.id(parent, Item::CallEnd(call)));
            self.edges.add_edge(id.index(), start.index(), Link::Structure);
            self.edges.add_edge(end.index(), id.index(), Link::Structure);
        }
    }

    /// Nothing says which outputs of a module that is not installed need which arguments, so its call waits for them
    /// all, apart from those that would close a cycle.
    fn link_missing_modules(&mut self) {
        let config = self.config.clone();
        for (parent, position) in
            config.modules.iter().filter(|module| module.is_missing).filter_map(|module| module.parent)
        {
            let (id, call) = (self.id(parent, Item::Call(position)), &config.modules[parent].module.calls[position]);
            let downstream = self.downstream(id);
            for argument in call.body.arguments.iter() {
                let mut linker = Linker { graph: self, id, links: Vec::new(), problems: Vec::new() };
                linker.unchecked(Place { repeat: &call.repeat, ..Place::in_module(parent) }, [&argument.value]);
                for (target, link) in linker.links {
                    if downstream.contains(&target) {
                        self.late_arguments.insert((id, argument.name.clone()));
                    } else {
                        self.edges.update_edge(id.index(), target.index(), link);
                    }
                }
            }
        }
    }

    /// Orders the nodes, and spreads `create_before_destroy` to all that its holders depend on.
    fn arrange(&mut self) {
        let mut search = DfsPostOrder::empty(&self.edges);
        for start in self.edges.node_indices() {
            search.move_to(start);
            self.order.extend(std::iter::from_fn(|| search.next(&self.edges)).map(NodeId::at));
        }
        self.creating_first = self.creating_first_for(self.node_ids());
    }

    fn check_imports(&mut self, errors: &mut Vec<Diagnostic>) {
        let config = self.config.clone();
        for import in config.root().imports.iter().filter(|import| self.find_resource(&import.block).is_none()) {
            if config.is_left_out(import.block.modules.iter().map(|(name, _)| name)) {
                continue;
            }
            let detail =
                format!("There is no resource block for {}. Write one before importing into it.", import.block);
            errors
                .push(Diagnostic::error("Configuration for import target does not exist", detail).at(&import.to.span));
        }
        for (module, placed) in config.modules.iter_enumerated() {
            for (import, (parent, call)) in
                placed.module.imports.iter().filter_map(|import| Some((import, config.modules[module].parent?)))
            {
                let warning =
                    Diagnostic::warning("Import block is ignored", "Terraform imports only from the root module.");
                self.node_mut(self.id(parent, Item::Call(call))).problems.push(warning.at(&import.span));
            }
        }
    }
}

fn check_call(call: &ModuleCall, graph: &Graph, child: ModuleId) -> Vec<Diagnostic> {
    let variables = &graph.module(child).variables;
    let names = || variables.keys().map(|name| &**name).collect::<Vec<_>>();
    let unknown = call.body.arguments.iter().filter(|argument| !variables.contains_key(&argument.name));
    let missing =
        variables.values().filter(|variable| variable.default.is_none() && !call.body.has_required(&variable.name));
    (unknown.map(|argument| unsupported_argument(argument, &names(), &[])))
        .chain(call.body.blocks.iter().map(|block| unsupported_block(block, &names(), &[])))
        .filter(|_| !call.body.ignores_extras())
        .chain(missing.map(|variable| missing_argument(&variable.name, &call.body.start)))
        .collect()
}

/// Collects what one node depends on.
struct Linker<'g> {
    graph: &'g Graph,
    id: NodeId,
    links: Vec<(NodeId, Link)>,
    problems: Vec<Diagnostic>,
}

impl<'g> Linker<'g> {
    fn link_node(&mut self) {
        let (graph, node) = (self.graph, self.graph.node(self.id));
        let (module, place) = (graph.module(node.module), Place::in_module(node.module));
        match node.item {
            Item::Variable(i) => {
                let variable = &module.variables[i];
                if let Some((call, (parent, _))) =
                    graph.config.call_of(node.module).zip(graph.config.modules[node.module].parent)
                {
                    let argument = call.body.argument(&variable.name).map(|argument| &argument.value);
                    self.expressions(Place { repeat: &call.repeat, ..Place::in_module(parent) }, argument);
                }
                self.conditions(place, &variable.validations);
            }
            Item::Local(i) => self.expressions(place, [&module.locals[i].value]),
            Item::Resource(i) => self.resource(&module.resources[i]),
            Item::Call(i) => self.repetition(place, &module.calls[i].repeat, &module.calls[i].depends_on),
            Item::CallEnd(i) => self.links.push((graph.id(node.module, Item::Call(i)), Link::Structure)),
            Item::Output(i) => {
                let output = &module.outputs[i];
                self.expressions(place, &output.value);
                self.repetition(place, &Repeat::Once, &output.depends_on);
                self.conditions(place, &output.preconditions);
            }
            Item::Check(i) => {
                let check = &module.checks[i];
                self.conditions(Place { check: Some(&check.name), ..place }, &check.assertions);
                let data = check.data.as_ref().and_then(|name| module.resources.get_index_of(name));
                self.links.extend(data.map(|data| (graph.id(node.module, Item::Resource(data)), Link::Structure)));
            }
            Item::Action(i) => {
                let repeat = &module.actions[i].repeat;
                self.repetition(place, repeat, &[]);
                self.binding(Place { repeat, ..place });
            }
            Item::Trigger(i) => {
                let (resource, trigger) = module.trigger(i);
                self.links.push((graph.id(node.module, Item::Resource(module.triggers[i].0)), Link::Structure));
                let actions = trigger.actions.iter().filter_map(|action| module.actions.get_index_of(&action.name));
                self.links.extend(actions.map(|action| (graph.id(node.module, Item::Action(action)), Link::Reference)));
                // The condition is checked only when one of the events happens.
                self.unchecked(Place { repeat: &resource.repeat, ..place }, &trigger.condition);
            }
            Item::Provider(i) if graph.providers[i].is_used => {
                let slot = &graph.providers[i];
                self.repetition(place, &slot.repeat, &[]);
                slot.body.iter().for_each(|body| self.body(Place { repeat: &slot.repeat, ..place }, body))
            }
            Item::Provider(_) => {}
        }
    }

    fn resource(&mut self, resource: &'g Resource) {
        let (graph, node) = (self.graph, self.graph.node(self.id));
        let outside = Place { check: resource.check.as_deref(), ..Place::in_module(node.module) };
        let inside = Place { repeat: &resource.repeat, ..outside };
        let with_self = Place { owner: Some(self.id), ..inside };
        self.repetition(outside, &resource.repeat, &resource.depends_on);
        self.binding(inside);
        for (place, kind, conditions) in [
            (inside, "precondition", &resource.lifecycle.preconditions),
            (with_self, "postcondition", &resource.lifecycle.postconditions),
        ] {
            let before = self.problems.len();
            self.conditions(place, conditions);
            for problem in self.problems[before..].iter_mut().filter(|problem| problem.is(&Kind::SelfReference)) {
                problem.summary = format!("Invalid reference in {kind}");
                problem.detail += " In a postcondition, write self.";
            }
        }
        self.expressions(inside, &resource.lifecycle.replace_triggered_by);
        self.unchecked(with_self, resource.connection.iter().flat_map(BoundBody::expressions));
        for body in resource.provisioners.iter().flat_map(Provisioner::bodies) {
            // A provisioner may name its own resource.
            body.for_each_reference(&mut Vec::new(), &mut |expr, reference| {
                let (target, problem) = graph.follow(with_self, reference, &expr.span);
                self.links.extend(target.map(|target| (target, Link::Reference)));
                self.problems.extend(problem);
            });
        }
        if let IgnoreChanges::Paths(paths) = &resource.lifecycle.ignore_changes {
            for path in paths {
                let problem = graph.check_ignored(self.id, path).err();
                self.problems.extend(problem.or_else(|| graph.redundant_ignore(self.id, path, &resource.span)));
            }
        }
        let id = self.id;
        for import in graph.config.root().imports.iter().filter(|import| graph.find_resource(&import.block) == Some(id))
        {
            let (before, repeat) = (self.links.len(), import.for_each.clone().map_or(Repeat::Once, Repeat::ForEach));
            let inside = Place { repeat: &repeat, ..Place::in_module(ModuleId::ROOT) };
            if let Some(for_each) = &import.for_each {
                self.import_argument(Place::in_module(ModuleId::ROOT), for_each, "Invalid for_each argument");
            }
            self.expressions(inside, import.to.references().into_iter().skip(1));
            let summary = if import.is_by_identity {
                "Reference to uninitialized resource"
            } else {
                "Invalid import id argument"
            };
            self.import_argument(inside, &import.id, summary);
            self.links[before..].iter_mut().for_each(|(_, link)| *link = Link::Structure);
        }
    }

    /// `summary` is for an argument that refers to the resource that it imports.
    fn import_argument(&mut self, place: Place, expr: &Expr, summary: &str) {
        let (links, problems) = (self.links.len(), self.problems.len());
        self.expressions(place, [expr]);
        if self.links[links..].iter().any(|(target, _)| *target == self.id) {
            let detail = format!("The import into {} cannot refer to that resource.", self.graph.name(self.id));
            self.problems.truncate(problems);
            self.problems.push(Diagnostic::error(summary, detail).at(&expr.span));
        }
    }

    fn binding(&mut self, place: Place) {
        if let Some(binding) = &self.graph.node(self.id).binding {
            self.links.push((self.graph.providers[binding.provider].node, Link::Structure));
            self.body(place, &binding.body);
            if let Some(key) = &binding.provider_key {
                let config = &self.graph.config;
                let call = key.passed_to.and_then(|child| config.call_of(child).zip(config.modules[child].parent));
                let in_call =
                    call.map(|(call, (parent, _))| Place { repeat: &call.repeat, ..Place::in_module(parent) });
                self.expressions(in_call.unwrap_or(place), [&key.expr]);
            }
        }
    }

    /// Depends on what `expressions` name, with no word on what is wrong with them.
    fn unchecked<'e>(&mut self, place: Place, expressions: impl IntoIterator<Item = &'e Expr>) {
        let known = self.problems.len();
        self.expressions(place, expressions);
        self.problems.truncate(known);
    }

    fn repetition(&mut self, place: Place, repeat: &Repeat, depends_on: &[Expr]) {
        self.expressions(place, repeat.argument().map(|(_, expr)| expr));
        for (expr, reference) in depends_on.iter().filter_map(|expr| Some((expr, expr.reference()?))) {
            let before = self.links.len();
            self.reference(place, expr, reference);
            self.links[before..].iter_mut().for_each(|(_, link)| *link = Link::DependsOn);
            let names = reference.steps.iter().filter(|step| step.attribute().is_some()).count();
            let most = if matches!(&*reference.root, "data" | "ephemeral" | "resource" | "module") { 2 } else { 1 };
            if names > most {
                let detail = "depends_on takes a whole resource or module, not one of its attributes.";
                self.problems.push(Diagnostic::error("Invalid depends_on reference", detail).at(&expr.span));
            }
        }
    }

    fn conditions(&mut self, place: Place, conditions: &[Condition]) {
        self.expressions(place, conditions.iter().flat_map(Condition::expressions));
    }

    fn body(&mut self, place: Place, body: &BoundBody) {
        let known = self.problems.len();
        body.for_each_reference(&mut Vec::new(), &mut |expr, reference| self.reference(place, expr, reference));
        // An undeclared name in a `dynamic` block is an error only when the block is expanded and evaluated.
        for problem in self.problems.split_off(known) {
            let mut is_dormant = false;
            let is_unrepeated = matches!(place.repeat, Repeat::Once) && problem.is(&Kind::EachWithoutForEach);
            if is_unrepeated || problem.is(&Kind::Undeclared) {
                body.for_each_dormant_reference(false, &mut |expr, _| {
                    is_dormant |= problem.span.as_ref() == Some(&expr.span)
                });
            }
            self.problems.extend((!is_dormant).then_some(problem));
        }
    }

    fn expressions<'e>(&mut self, place: Place, expressions: impl IntoIterator<Item = &'e Expr>) {
        for expr in expressions {
            expr.for_each_reference(&mut Vec::new(), &mut |expr, reference| self.reference(place, expr, reference));
        }
    }

    fn reference(&mut self, place: Place, expr: &Expr, reference: &Reference) {
        let (target, problem) = self.graph.follow(place, reference, &expr.span);
        self.links.extend(target.map(|target| (target, Link::Reference)));
        let summary = match self.graph.node(self.id).item {
            Item::Local(_) => Some("Self-referencing local value"),
            Item::Resource(_) => Some("Self-referential block"),
            _ => None,
        };
        let circular = summary.filter(|_| target == Some(self.id)).map(|summary| {
            let detail = format!("{} cannot refer to itself.", self.graph.name(self.id));
            Diagnostic::error(summary, detail).at(&expr.span).of_kind(Kind::SelfReference)
        });
        self.problems.extend(circular.or(problem));
    }
}
