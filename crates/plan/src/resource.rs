//! What visiting a resource block involves, whatever its mode.

use crate::configured::Configured;
use simulate_value::Term;
use simulate_value::Type;
use simulate_value::Unknown;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use simulate_config::{Mock, Repeat, Resource};
use simulate_eval::addr::{InstanceAddress, Key, Mode};
use simulate_eval::origin::{Cause, UnknownReason};
use simulate_eval::schema::BoundBody;
use simulate_provider::{NoPack, Provider, ProviderDiagnostic, ProviderResult};
use simulate_syntax::diag::{Diagnostic, Severity};
use simulate_value::{Marks, Path, Value};

use super::Importing;
use super::conditions::Subject;
use super::expansion::{Expansion, gather};
use super::no_schema::{hide_likely_secrets, without_write_only};
use super::open_object::open;
use super::stored::decode_object;
use crate::graph::{BoundResource, NodeId, ReferenceTarget};
use crate::walk::Walker;
use crate::walk_output::{Failed, Visited, WalkOutput};
use crate::{Action, Change, EvalContext, NodeValue, Operation, Repetition, ScopeId};

/// One instance of a resource, being visited.
pub struct Instance<'w> {
    pub walker: &'w Walker,
    pub node: NodeId,
    pub context: EvalContext<'w>,
    pub address: Rc<InstanceAddress>,
    pub resource: &'w Resource,
    pub binding: &'w BoundResource,
    pub provider: &'w dyn Provider,
    pub configured: Option<&'w Configured>,
    /// From the user's mock files. A test's stand-in has no use for one.
    pub mock: Option<&'w Mock>,
    /// What validating its arguments has shown.
    pub validated: RefCell<Validated>,
}

#[derive(Default)]
pub enum Validated {
    #[default]
    Not,
    Faultless,
    /// An earlier run has validated them, and got this plan.
    Planned(Value),
}

impl Walker {
    pub(super) fn decode(&self, context: EvalContext, body: &BoundBody, out: &mut WalkOutput) -> Visited<Value> {
        let mut evaluator = self.traced_evaluator(&context);
        let value = body.decode(&mut evaluator);
        if !evaluator.diagnostics.is_empty() {
            let mut references = Vec::new();
            body.for_each_reference(&mut Vec::new(), &mut |expr, _| references.push(expr));
            self.report_with_values(context, evaluator.diagnostics, &references, out)?;
        }
        value.ok_or(Failed)
    }

    /// Places a provider's problems in the source, and takes the secrets of `config` out of their text.
    pub(super) fn report_problems(
        &self,
        problems: Vec<ProviderDiagnostic>,
        body: Option<&BoundBody>,
        config: &Value,
        out: &mut WalkOutput,
    ) -> Visited {
        let locate = |problem: ProviderDiagnostic| {
            let config = body.map_or_else(|| config.clone(), |body| body.schema.mark_sensitive(config));
            let mut diagnostic = Diagnostic::error(redact(problem.summary, &config), redact(problem.detail, &config));
            diagnostic.severity = if problem.is_warning { Severity::Warning } else { Severity::Error };
            diagnostic.span = body.map(|body| body.span_of(&problem.path).clone());
            if rests_on_mocks(&config, &problem.path) {
                diagnostic.add_paragraph("This may rest on simulate's built-in mock data.");
            }
            diagnostic.of_kind(simulate_syntax::diag::Kind::Rejected)
        };
        out.report_all(problems.into_iter().map(locate))
    }

    pub(super) fn resource(
        &self,
        node: NodeId,
        scope: ScopeId,
        expansion: Expansion,
        out: &mut WalkOutput,
    ) -> Visited<NodeValue> {
        let graph = self.graph();
        let (resource, binding) = graph.resource(node).zip(graph.node(node).binding.as_deref()).ok_or(Failed)?;
        let repetitions = match expansion {
            Expansion::Known(repetitions) => repetitions,
            Expansion::Unjudged(value) => return Ok(NodeValue::Resource { value, instances: None }),
        };
        let slot = &graph.providers[binding.provider];
        if self.operation == Operation::Validate {
            self.validate_imports(node, out)?;
        }
        let is_planning = self.operation == Operation::Plan && !repetitions.is_empty();
        let imports = if is_planning && resource.name.mode == Mode::Managed && !self.request.is_earlier_side {
            self.imports_into(node, scope, out)?
        } else {
            Default::default()
        };
        let waits_for = (is_planning && resource.name.mode != Mode::Managed)
            .then(|| self.pending_dependency(node, scope, out))
            .flatten();
        let visit = |repetition: &Repetition| {
            let address = InstanceAddress {
                module: self.scopes[scope].address.clone(),
                resource: resource.name.clone(),
                key: repetition.key.clone(),
            };
            let context = EvalContext { repetition, ..self.context(scope) };
            let configured = self.configured_for(binding, context, out)?;
            let binding = self.binding_for(resource, binding, &address, context);
            let no_pack = (!binding.has_pack).then(|| Arc::new(NoPack) as Arc<dyn Provider>);
            let real = no_pack.as_ref().or(configured.map(|one| &one.provider)).unwrap_or(&slot.unconfigured);
            let mock_provider =
                self.overrides().and_then(|overrides| overrides.mock_provider(&address, &slot.address, real));
            let mock = self.planner.inputs.mocks.find(&address).filter(|_| mock_provider.is_none());
            let (address, provider) = (Rc::new(address), &**mock_provider.as_ref().unwrap_or(real));
            let instance = Instance {
                walker: self,
                node,
                context,
                address,
                resource,
                binding,
                provider,
                configured,
                mock,
                validated: RefCell::default(),
            };
            let name = |diagnostic: &mut Diagnostic| {
                diagnostic.address.get_or_insert_with(|| instance.address.to_string());
            };
            out.amending(name, |out| instance.visit(imports.get(&repetition.key), waits_for, out))
        };
        let values: Vec<Visited<Value>> = repetitions.iter().map(visit).collect();
        let values = values.into_iter().collect::<Visited<Vec<Value>>>()?;
        let value = match self.operation {
            Operation::Validate if !matches!(resource.repeat, Repeat::Once) => Value::dynamic(),
            Operation::Plan | Operation::Apply if !self.request.selection.is_whole() => {
                // An instance that is neither targeted nor in state does not exist, though a later index keeps its place.
                let mut instances: Vec<_> = repetitions.iter().zip(values).collect();
                while instances.pop_if(|(_, value)| !value.is_known()).is_some() {}
                instances.retain(|(repetition, value)| value.is_known() || !matches!(repetition.key, Key::Name(_)));
                gather(&resource.repeat, instances.into_iter())
            }
            _ => gather(&resource.repeat, repetitions.iter().zip(values)),
        };
        Ok(NodeValue::Resource { value, instances: Some(repetitions) })
    }

    /// `scope` is `None` for an object whose module instance is gone.
    pub(super) fn record_change(
        &self,
        node: Option<NodeId>,
        scope: Option<ScopeId>,
        mut change: Change,
        out: &mut WalkOutput,
    ) {
        change.previous_address = self.request.moved_from.get(&change.address).cloned();
        change.position = out.changes.len();
        // The instances of a block are often given the same, and most of that is nulls.
        if let Some(last) =
            out.changes.last().filter(|last| last.config.is_wholly_known() && last.config == change.config)
        {
            change.config = last.config.clone();
        }
        out.has_possible_changes |= change.is_possible();
        if let Some(node) = node {
            out.changes_by_block.entry((node, scope)).or_default().push(out.changes.len());
            if change.action != Action::NoOp && change.address.resource.mode == Mode::Managed {
                out.pending.insert(node);
            }
        }
        if change.deposed.is_none() {
            out.change_positions.insert(change.address.clone(), out.changes.len());
        }
        out.changes.push(change);
    }
}

/// A path does not lead into a set, so there the whole set decides.
fn is_symbol_at(value: &Value, path: &Path) -> bool {
    (0..=path.len()).rev().find_map(|end| value.at(&path[..end])).is_some_and(Value::is_determined)
}

fn rests_on_mocks(config: &Value, path: &Path) -> bool {
    config.at(path).is_some_and(|value| value.deep_marks().has(Marks::MOCKED))
}

pub fn redact(mut text: String, config: &Value) -> String {
    for (path, _) in config.marked_paths(Marks::SECRET) {
        config.at(&path).unwrap_or(config).visit(&mut |_, secret| {
            let spelt = secret.as_str().map(str::to_string).or_else(|| secret.as_number().map(ToString::to_string));
            for spelt in spelt.iter().filter(|spelt| !spelt.is_empty()) {
                text = text
                    .replace(&simulate_value::quote(spelt), "(sensitive value)")
                    .replace(spelt, "(sensitive value)");
            }
            true
        });
    }
    text
}

impl Instance<'_> {
    fn visit(&self, importing: Option<&Importing>, waits_for: Option<NodeId>, out: &mut WalkOutput) -> Visited<Value> {
        let (walker, lifecycle) = (self.walker, &self.resource.lifecycle);
        let is_kept = walker.operation == Operation::Inspect
            || (walker.is_refresh_only() && self.resource.name.mode == Mode::Managed);
        if is_kept || !walker.request.selection.has_instance(self.node, &self.address) {
            walker.record_conditions(self.node, self.context, Vec::new(), out);
            return Ok(self.stored_value(out)?.unwrap_or_else(|| self.unknown_object()));
        }
        // A trigger that names nothing is reported ahead of any precondition.
        if walker.operation == Operation::Plan && !lifecycle.preconditions.is_empty() {
            self.triggering_instance(out)?;
        }
        walker.check_conditions(self.node, self.context, Subject::Precondition, &lifecycle.preconditions, out)?;
        let config = self.configuration(out)?;
        if self.resource.name.mode == Mode::Managed {
            let summary = || {
                format!(
                    "failed to encode {} in state: failed to serialize value: cannot serialize infinity as JSON",
                    self.address
                )
            };
            walker.refuse_infinity(&config, summary, &self.resource.span, out)?;
        }
        let value = match (walker.operation, self.resource.name.mode) {
            (Operation::Validate, Mode::Ephemeral) => self.unknown_object().with_marks(Marks::EPHEMERAL),
            (Operation::Validate, _) => self.unknown_object(),
            (Operation::Apply, Mode::Managed) => self.opened(self.apply(&config, out)?, &config),
            (_, Mode::Managed) => self.opened(self.plan(&config, importing, out)?, &config),
            (_, Mode::Data | Mode::Ephemeral) => self.opened(self.read(&config, waits_for, out)?, &config),
        };
        let after = EvalContext { own: Some((ReferenceTarget::SelfObject, &value)), ..self.context };
        if walker.operation == Operation::Validate {
            walker.check_provisioners(after, &self.resource.provisioners, out)?;
        }
        walker.check_conditions(self.node, after, Subject::Postcondition, &lifecycle.postconditions, out)?;
        Ok(value)
    }

    fn configuration(&self, out: &mut WalkOutput) -> Visited<Value> {
        let (body, name) = (&self.binding.body, &self.resource.name);
        let config = self.walker.decode(self.context, body, out)?;
        if name.mode != Mode::Ephemeral && self.binding.has_pack && config.deep_marks().has(Marks::EPHEMERAL) {
            let misplaced = body.schema.without_write_only(&config).marked_paths(Marks::EPHEMERAL);
            out.report_all(misplaced.iter().map(|(path, _)| {
                let detail = format!("{name}{path} is kept in state, so it cannot be ephemeral. Use a write-only argument, or ephemeralasnull.");
                Diagnostic::error("Invalid use of ephemeral value", detail).at(body.span_of(path))
            }))?;
        }
        if let Some(planned) = self.recall_plan(&config) {
            self.validated.replace(Validated::Planned(planned));
            return Ok(config);
        }
        let mut problems = self.provider.validate(name.mode, &name.type_name, &config.unmarked());
        if problems.is_empty() && self.binding.has_pack {
            self.validated.replace(Validated::Faultless);
        }
        for problem in problems.iter_mut().filter(|_| self.walker.graph().config.is_partial) {
            problem.is_warning |= !problem.path.is_empty() && rests_on_mocks(&config, &problem.path);
        }
        self.walker.report_problems(problems, Some(body), &config, out)?;
        Ok(if self.binding.has_pack || name.mode != Mode::Managed { config } else { without_write_only(&config) })
    }

    /// The provider's answer about `config`, with its problems reported.
    pub fn ask<T>(&self, config: &Value, outcome: ProviderResult<T>, out: &mut WalkOutput) -> Visited<T> {
        outcome.or_else(|problems| {
            self.walker.report_problems(problems, Some(&self.binding.body), config, out).and(Err(Failed))
        })
    }

    fn unknown_object(&self) -> Value {
        if self.binding.is_open() { Value::dynamic() } else { Value::unknown(self.binding.schema.block.ty()) }
    }

    /// With no pack, nothing says which other attributes an object has.
    fn opened(&self, object: Value, config: &Value) -> Value {
        if !self.binding.is_open() || object.as_mapping().is_none() {
            return object;
        }
        let stored = self.walker.request.prior.current(&self.address);
        let id =
            object.get("id").filter(|id| !id.is_null()).cloned().unwrap_or_else(|| self.address.to_string().into());
        let term = match self.resource.name.mode {
            Mode::Managed => id.is_determined().then(|| self.term_of_object(id)),
            Mode::Data | Mode::Ephemeral => self.question(config),
        };
        let origin = Some(self.origin(&Path::default(), UnknownReason::NotSimulated));
        let is_simulated = stored.is_none_or(|object| object.simulated.keeps_symbols);
        open(
            &object,
            &self.binding.schema.block,
            is_simulated,
            &Unknown { origin, term, ..Unknown::new(Type::Dynamic) },
        )
    }

    /// What simulate cannot know of the object that `id` tells from others.
    pub fn term_of_object(&self, id: Value) -> Term {
        Term::answer(self.address.to_string(), [self.resource.name.type_name.clone().into(), id])
    }

    fn origin(&self, path: &Path, reason: UnknownReason) -> simulate_value::Origin {
        let origins = &self.walker.origins;
        origins.add(Cause::Attribute { address: self.address.clone(), path: origins.shared(path), reason })
    }

    /// Makes a provider's answer a value of the language: its unknowns get origins, and it gets `config`'s marks.
    pub fn adopt(&self, answer: &Value, config: &Value, reason: UnknownReason) -> Value {
        let block = &self.binding.schema.block;
        let reason_at = |path: &Path| match answer.has_symbols() && is_symbol_at(answer, path) {
            true => UnknownReason::NotSimulated,
            false => reason,
        };
        let traced = self.with_pack_secrets(answer.fill_origins(&mut |path| self.origin(path, reason_at(path))));
        let marked = traced.with_marked_paths(&config.marked_paths(Marks::SENSITIVE | Marks::ADDED));
        let object = block.mark_sensitive(&block.without_write_only(&marked));
        if self.binding.has_pack { object } else { hide_likely_secrets(&self.resource.name.type_name, &object) }
    }

    pub fn stored_value(&self, out: &mut WalkOutput) -> Visited<Option<Value>> {
        let decoded = self
            .walker
            .request
            .prior
            .current(&self.address)
            .map(|object| decode_object(self.provider, &self.address, object));
        let decoded = decoded.map(|decoded| decoded.map(|object| self.with_pack_secrets(object)));
        decoded.transpose().or_else(|errors| out.fail_all(errors))
    }

    pub fn new_change(&self, action: Action, before: Value, after: Value) -> Change {
        let source = self.walker.graph().providers[self.binding.provider].address.source.clone();
        let schema = if self.binding.has_pack {
            self.binding.schema.clone()
        } else {
            super::stored::schema_of([&before, &after])
        };
        Change { before, after, ..Change::new((*self.address).clone(), source, schema, action) }
    }

    pub fn nothing(&self) -> Value {
        Value::null(self.binding.schema.block.ty())
    }
}
