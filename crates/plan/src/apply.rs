//! The mock apply: the same walk again, with providers making up what only a cloud would know.

use simulate_config::state::Simulated;
use simulate_value::Path;
use simulate_value::Step;
use simulate_value::Term;
use std::rc::Rc;
use std::sync::Arc;

use simulate_config::state::{State, StoredInstance, StoredObject};
use simulate_eval::addr::{InstanceAddress, Mode};
use simulate_eval::origin::UnknownReason;
use simulate_provider::ApplyRequest;
use simulate_syntax::diag::{Diagnostic, has_errors};
use simulate_value::json::{to_json, to_typed_json};
use simulate_value::{Marks, Value};
use typed_index_collections::{TiVec, ti_vec};

use super::no_schema::keep_hidden;
use super::resource::Instance;
use super::walk::Request;
use super::{CheckResult, Plan};
use crate::graph::NodeId;
use crate::walk::Walker;
use crate::walk_output::{Failed, Visited, WalkOutput};
use crate::{Action, Change, Evaluation, Operation, Planner, sort_and_fold};

/// The outcome of a mock apply.
#[non_exhaustive]
pub struct Applied {
    /// The new state. After an error, it holds what was done until then.
    pub state: State,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    #[doc(hidden)]
    pub checks: Vec<CheckResult>,
    /// In the order of doing.
    #[doc(hidden)]
    pub done: Vec<(InstanceAddress, Action)>,
    #[doc(hidden)]
    pub evaluation: Evaluation,
}

pub fn apply(planner: &Rc<Planner>, plan: &Plan) -> Applied {
    let (removals, others): (Vec<&Change>, Vec<&Change>) =
        plan.changes.iter().partition(|c| matches!(c.action, Action::Delete | Action::Forget));
    let unjudged = plan.evaluation.unknown_expansions().iter();
    let request = Request {
        planned: others.into_iter().map(|change| (change.address.clone(), change.clone())).collect(),
        planned_reads: plan.reads.iter().map(|read| (read.address.clone(), read.value.clone())).collect(),
        unjudged: unjudged
            .map(|unknown| (unknown.node, plan.evaluation.instance(unknown.scope).address.clone()))
            .collect(),
        ..plan.request.clone()
    };
    let mut walker = Walker::new(planner, Operation::Apply, request);
    let mut out = WalkOutput { state: (*plan.prior).clone(), ..WalkOutput::default() };
    out.premises.answers = plan.answers.clone();
    if plan.has_errors() {
        out.diagnostics.push(Diagnostic::error("Cannot apply incomplete plan", "The plan has errors."));
        return finish(walker, out);
    }
    let state = &mut out.state;
    state.serial += 1;
    state
        .outputs
        .retain(|name, _| plan.outputs.iter().all(|output| output.name != *name || output.action != Action::Delete));
    if !plan.is_targeted {
        state.instances.retain(|address, _| address.resource.mode == Mode::Managed);
    }
    // What must outlive its successors goes last, and only if they all came to be.
    let goes_last = |change: &&Change| {
        change.deposed.is_some() || plan.prior.current(&change.address).is_some_and(|o| o.create_before_destroy)
    };
    let (last, first): (Vec<&Change>, Vec<&Change>) = removals.into_iter().partition(goes_last);
    walker.remove(first, &mut out);
    if !plan.is_destroy {
        walker.run(&mut out);
    }
    if !has_errors(&out.diagnostics) {
        walker.remove(last, &mut out);
    }
    finish(walker, out)
}

/// An apply that fails before it has done anything.
pub fn refuse(planner: &Rc<Planner>, plan: &Plan, diagnostics: Vec<Diagnostic>) -> Applied {
    let evaluation = Evaluation::new(planner, Operation::Apply, 0);
    Applied { state: (*plan.prior).clone(), diagnostics, checks: Vec::new(), done: Vec::new(), evaluation }
}

fn finish(walker: Walker, mut out: WalkOutput) -> Applied {
    let checks = walker.check_results(&mut out);
    walker.note_surroundings(&mut out);
    out.state.premises = walker.request.is_earlier_side.then(|| {
        out.premises.lacks_values = walker.origins.has_not_simulated();
        Arc::new(std::mem::take(&mut out.premises))
    });
    let (evaluation, _) = walker.finish(&mut out);
    let done = out.changes.into_iter().map(|change| (change.address, change.action)).collect();
    Applied { state: out.state, diagnostics: sort_and_fold(out.diagnostics), checks, done, evaluation }
}

impl Walker {
    /// Dependents go before what they depend on. Objects whose block is gone have no place in the graph, and go first.
    fn remove(&self, mut removals: Vec<&Change>, out: &mut WalkOutput) {
        let graph = self.graph();
        let mut rank: TiVec<NodeId, usize> = ti_vec![0; graph.node_count()];
        graph.order.iter().enumerate().for_each(|(position, node)| rank[*node] = position);
        removals.sort_by_cached_key(|change| {
            graph.find_resource(&(&change.address).into()).map(|node| std::cmp::Reverse(rank[node]))
        });
        for change in removals {
            let Some(stored) = out.state.instances.get_mut(&change.address) else { continue };
            match &change.deposed {
                Some(key) => stored.deposed.retain(|(other, _)| other != key),
                None => stored.current = None,
            }
            if stored.current.is_none() && stored.deposed.is_empty() {
                out.state.instances.remove(&change.address);
            }
            out.changes.push(change.clone());
        }
    }
}

impl Instance<'_> {
    pub fn apply(&self, config: &Value, out: &mut WalkOutput) -> Visited<Value> {
        let walker = self.walker;
        let change = walker.request.planned.get(&self.address).ok_or(Failed).or_else(|_| {
            out.fail(Diagnostic::error(
                "Provider produced inconsistent final plan",
                format!("{} was not in the plan.", self.address),
            ))
        })?;
        let (object, invented) = match change.action {
            Action::NoOp => (change.after.clone(), Vec::new()),
            Action::Update => {
                let prior = change.before.unmarked();
                let (object, invented) =
                    self.carry_out(config, &prior, &self.plan_update(config, &prior, out)?.value, out)?;
                (keep_hidden(&object, &change.before, config), invented)
            }
            _ => self.carry_out(config, &self.nothing(), &self.plan_create(config, out)?.unmarked(), out)?,
        };
        self.store(&object, config, !matches!(change.action, Action::NoOp | Action::Update), invented, out);
        self.note_mock_sources(config, out);
        walker.objects.add(&self.address, &object);
        if change.action != Action::NoOp {
            out.changes.push(change.clone());
        }
        Ok(object)
    }

    /// The object, and the places in it that were made up.
    fn carry_out(
        &self,
        config: &Value,
        prior: &Value,
        planned: &Value,
        out: &mut WalkOutput,
    ) -> Visited<(Value, Vec<Path>)> {
        let walker = self.walker;
        let planned = match self.mock {
            Some(mock) => self.overlay(planned, mock, |value| !value.is_wholly_known(), out)?,
            None => planned.clone(),
        };
        let generation = match walker.request.prior.current(&self.address) {
            Some(object) if !prior.is_null() => object.generation,
            _ => walker.request.prior.serial + 1,
        };
        let request = ApplyRequest {
            address: &self.address,
            generation,
            prior,
            planned: &planned,
            config: &config.unmarked(),
            objects: &walker.objects,
        };
        let mut object = self.ask(config, self.provider_apply(request, |request| self.provider.apply(request)), out)?;
        if !object.is_determined() {
            object = empty_as_configured(&object, config);
        }
        if walker.request.is_earlier_side {
            object = object.map_members(|step, value| match self.is_placeholder(step, value) {
                true => Value::unknown(value.ty()),
                false => value.clone(),
            });
        }
        let invented = object.marked_paths(Marks::MOCKED).into_iter().map(|(path, _)| path).collect();
        let term = || self.term_of_object(format!("{} {generation}", self.address).into());
        let object = object.without_marks_deep(Marks::MOCKED);
        let object = if object.is_determined() { object } else { storable(&object, term) };
        Ok((self.adopt(&object, config, UnknownReason::Apply), invented))
    }

    /// Whether the mock had nothing to make up for an attribute that only the provider sets.
    fn is_placeholder(&self, attribute: &Step, value: &Value) -> bool {
        let attribute = attribute.name().and_then(|name| self.binding.schema.block.attributes.get(name));
        let is_empty =
            value.as_str() == Some("") || (value.ty().is_collection() && value.length_range() == (0, Some(0)));
        value.marks().has(Marks::MOCKED)
            && !value.is_null()
            && is_empty
            && attribute.is_some_and(|one| one.computed && !one.optional)
    }

    pub fn store(&self, object: &Value, config: &Value, is_new: bool, mut invented: Vec<Path>, out: &mut WalkOutput) {
        let (walker, graph, schema) = (self.walker, self.walker.graph(), &self.binding.schema);
        let earlier = walker.request.prior.current(&self.address).filter(|_| !is_new);
        let is_unwritten = |path: &&Path| config.at(path).is_none_or(Value::is_null) && !invented.contains(path);
        let still_invented =
            Vec::from_iter(earlier.iter().flat_map(|old| &old.simulated.invented_paths).filter(is_unwritten).cloned());
        invented.extend(still_invented);
        let symbolic = object.entries().iter().filter(|(_, value)| value.has_symbols());
        let mut enclosing = walker.enclosing(self.context.scope, self.context.repetition);
        let simulated = Simulated {
            keeps_symbols: earlier.is_none_or(|old| old.simulated.keeps_symbols),
            symbols: symbolic.map(|(name, value)| (name.clone(), without_origins(&value.unmarked()))).collect(),
            mocked_paths: object.marked_paths(Marks::MOCKED).into_iter().map(|(path, _)| path).collect(),
            invented_paths: invented,
            unsure_types: self.unsure_types(config),
            presence: self.presence().as_ref().map(without_origins),
            is_key_mocked: enclosing.any(|repetition| repetition.index.marks().has(Marks::MOCKED)),
        };
        let stored = StoredObject {
            simulated,
            schema_version: if self.binding.has_pack {
                schema.version
            } else {
                earlier.map_or(0, |object| object.schema_version)
            },
            attributes: Arc::new(if self.binding.has_pack {
                to_typed_json(object, &schema.block.ty())
            } else {
                to_json(object)
            }),
            sensitive_paths: object.marked_paths(Marks::SENSITIVE).into_iter().map(|(path, _)| path).collect(),
            hidden_paths: object.marked_paths(Marks::HIDDEN).into_iter().map(|(path, _)| path).collect(),
            arguments: (!self.binding.has_pack).then(|| Arc::new(to_json(&self.stood_in(config)))),
            tainted: false,
            dependencies: self.dependencies().clone(),
            create_before_destroy: walker.request.selection.creates_first(graph, self.node)
                && self.resource.name.mode == Mode::Managed,
            generation: earlier.map_or(walker.request.prior.serial + 1, |object| object.generation),
        };
        let provider = self.provider_address().clone();
        let instances = &mut out.state.instances;
        let deposed = instances.remove(&self.address).map(|old| old.deposed).unwrap_or_default();
        instances.insert((*self.address).clone(), StoredInstance { provider, current: Some(stored), deposed });
    }

    /// The managed resources that this one depends on with no other between.
    fn dependencies(&self) -> &Arc<[String]> {
        let (graph, node) = (self.walker.graph(), self.node);
        self.binding.dependencies.get_or_init(|| {
            let mut names = Vec::from_iter(graph.nearest_managed(node).into_iter().map(|id| graph.name(id)));
            names.sort();
            names.into()
        })
    }
}

/// State cannot hold what waits for apply, so whatever is still unknown becomes a symbol: a member of `term`.
pub fn storable(value: &Value, term: impl FnOnce() -> Term) -> Value {
    let unnamed =
        value.map_unknowns(&mut |one| if one.is_symbol() { one.clone() } else { one.clone().with_term(None) });
    without_origins(&if unnamed.is_determined() { unnamed } else { unnamed.named(&term()) })
}

/// The old plugin SDK plans a computed argument that is set to an empty collection as unknown, and then stores it empty.
fn empty_as_configured(object: &Value, config: &Value) -> Value {
    let is_plain = config.ty().element().is_some_and(simulate_value::Type::is_primitive);
    match object.is_known() {
        _ if object.is_determined() || config.is_null() || !config.is_known() => object.clone(),
        false if is_plain && config.members().next().is_none() => config.unmarked(),
        false => object.clone(),
        true => object.map_members(|step, it| empty_as_configured(it, config.member(step).unwrap_or(&Value::NULL))),
    }
}

/// An origin means nothing outside its own walk.
fn without_origins(value: &Value) -> Value {
    value.map_unknowns(&mut |unknown| unknown.clone().with_origin(None))
}
