//! A module that is not installed, in a partial plan: its outputs are symbols of its source, version and arguments.

use simulate_syntax::Argument;
use simulate_value::{Term, Type, Value};

use super::excuse::as_code;
use super::files_read;
use crate::expansion::gather;
use crate::graph::Item;
use crate::no_schema::hide_likely_secrets;
use crate::walk::Walker;
use crate::walk_output::WalkOutput;
use crate::{EvalContext, GuessKind, Operation, Repetition, ScopeId};

impl Walker {
    pub(crate) fn missing_module(
        &self,
        scope: ScopeId,
        position: usize,
        repetitions: &[Repetition],
        out: &mut WalkOutput,
    ) -> Value {
        let (graph, module) = (self.graph(), self.scopes[scope].module);
        let (call, node) = (&self.module_of(scope).calls[position], graph.id(module, Item::Call(position)));
        let name = graph.config.modules[module].qualify(format_args!("module.{}", call.name));
        let unknown = self.leave_out(GuessKind::MissingModule, name, &call.span, Type::Dynamic, out);
        if self.operation == Operation::Validate {
            return unknown;
        }
        let is_late = |argument: &Argument| graph.late_arguments.contains(&(node, argument.name.clone()));
        if call.body.arguments.iter().any(is_late) {
            out.late_calls.extend(repetitions.iter().map(|repetition| (scope, position, repetition.clone())));
        }
        let instance = |repetition| {
            let (address, given) = self.given_to(scope, position, repetition, is_late);
            let term = given.is_determined().then(|| Term::answer(&*address, [address.as_str().into(), given.clone()]));
            out.premises.blocks.insert(address, given);
            (repetition, unknown.clone().with_term(term))
        };
        gather(&call.repeat, repetitions.iter().map(instance))
    }

    /// After a whole walk, the late arguments have their values.
    pub(super) fn note_late_arguments(&self, out: &mut WalkOutput) {
        let given = |(scope, position, repetition): &_| self.given_to(*scope, *position, repetition, |_| false);
        out.premises.blocks.extend(out.late_calls.iter().map(given));
    }

    /// The address of one instance, and its settings. An argument that `is_late` is known only by its code.
    fn given_to(
        &self,
        scope: ScopeId,
        position: usize,
        repetition: &Repetition,
        is_late: impl Fn(&Argument) -> bool,
    ) -> (String, Value) {
        let (modules, caller) = (&self.graph().config.modules, &self.scopes[scope]);
        let (call, called) =
            (&self.module_of(scope).calls[position], &modules[modules[caller.module].children[position]]);
        let context = EvalContext { repetition, ..self.context(scope) };
        let so_far = |expr| self.evaluator(&context).try_evaluate(expr).filter(Value::is_determined);
        let arguments = Value::object(call.body.arguments.iter().map(|argument| match is_late(argument) {
            true => (argument.name.clone(), as_code(&argument.value, so_far)),
            false => (argument.name.clone(), self.value_or_code(context, &argument.value)),
        }));
        let passed = call
            .providers
            .iter()
            .map(|passed| (passed.in_child.to_string(), Value::from(passed.in_parent.to_string())));
        let settings = [
            ("source", called.source.clone().into()),
            ("version", called.version.as_ref().map_or(Value::NULL, |version| version.to_string().into())),
            ("providers", Some(Value::object(passed)).filter(|_| !call.providers.is_empty()).unwrap_or(Value::NULL)),
            ("for_each", self.presence(scope, repetition).unwrap_or(Value::NULL)),
        ];
        let is_compared = self.operation == Operation::Apply || self.earlier_premises().is_some();
        let files = if is_compared { files_read(&*self.planner.inputs.host, &arguments) } else { Value::NULL };
        let files = files.entries().iter().map(|(name, digest)| (&**name, digest.clone()));
        let given = hide_likely_secrets("", &arguments).with_attributes(settings.into_iter().chain(files));
        (caller.address.child(call.name.clone(), repetition.key.clone()).to_string(), given)
    }
}
