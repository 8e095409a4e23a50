//! Evaluating `output` blocks, and planning the changes to those of the root module.

use crate::apply::storable;
use crate::symbolic::{bind, is_same_with_type};
use simulate_config::Output;
use simulate_syntax::diag::{Diagnostic, Span};
use simulate_value::Term;
use simulate_value::{Marks, Value};

use super::conditions::Subject;
use crate::graph::NodeId;
use crate::walk::Walker;
use crate::walk_output::{Failed, Visited, WalkOutput};
use crate::{Action, Operation, OutputChange, ScopeId};

impl Walker {
    pub(super) fn output(&self, node: NodeId, scope: ScopeId, position: usize, out: &mut WalkOutput) -> Visited<Value> {
        let output = &self.module_of(scope).outputs[position];
        let expr = output.value.as_ref().ok_or(Failed)?;
        if let Some((_, span)) = output.deprecated.as_ref().filter(|_| scope == ScopeId::ROOT) {
            return out.fail(
                Diagnostic::error("Root module output deprecated", "Only a child module's outputs can be deprecated.")
                    .at(span),
            );
        }
        self.check_conditions(node, self.context(scope), Subject::Output, &output.preconditions, out)?;
        let mut value = self.evaluate(self.context(scope), expr, out)?;
        if let Some(constraint) = &output.constraint {
            value = constraint.apply(&value).or_else(|error| {
                out.fail(
                    Diagnostic::error(
                        "Invalid output value",
                        format!("The value does not fit the output's type: {}.", error.message),
                    )
                    .at(&expr.span),
                )
            })?;
        }
        match output.ephemeral {
            true if scope == ScopeId::ROOT && self.overrides().is_none() => {
                return out.fail(
                    Diagnostic::error(
                        "Ephemeral output not allowed",
                        "Only a child module's outputs can be ephemeral.",
                    )
                    .at(&output.span),
                );
            }
            true => value = value.with_marks(Marks::EPHEMERAL),
            false => self.refuse_ephemeral(&value, format_args!("output.{}", output.name), &expr.span, out)?,
        }
        if output.sensitive {
            value = value.with_marks(Marks::SENSITIVE);
        } else if scope == ScopeId::ROOT
            && self.operation != Operation::Validate
            && value.deep_marks().has(Marks::SENSITIVE)
        {
            let detail =
                "Part of this value is sensitive. Add sensitive = true, or use nonsensitive on what is safe to show.";
            let error = Diagnostic::error("Output refers to sensitive values", detail).at(&output.span);
            return out.fail(error.of_kind(simulate_syntax::diag::Kind::SensitiveOutput));
        }
        if scope == ScopeId::ROOT && !output.ephemeral {
            self.refuse_infinity(&value, || "Failed to serialize output value in state".into(), &expr.span, out)?;
            let unsettled = self.unsettled_output(node, output, &value, out);
            self.record_output(output, &self.with_unsure_type(&output.name, expr, unsettled, out), out);
        }
        Ok(value)
    }

    /// State is JSON, which has no infinite number.
    pub(super) fn refuse_infinity(
        &self,
        value: &Value,
        summary: impl Fn() -> String,
        span: &Span,
        out: &mut WalkOutput,
    ) -> Visited {
        if !value.has_infinity() || !matches!(self.operation, Operation::Plan | Operation::Apply) {
            return Ok(());
        }
        let detail = "This holds an infinite number, as from a division by zero, and state cannot store one.";
        out.fail(Diagnostic::error(summary(), detail).at(span))
    }

    pub(super) fn plan_removed_outputs(&self, is_destroy: bool, out: &mut WalkOutput) {
        let declared = &self.graph().config.root().outputs;
        let removed = self.request.prior.outputs.iter().filter(|(name, _)| is_destroy || !declared.contains_key(*name));
        let change = |(name, before): (&simulate_value::Str, &Value)| OutputChange {
            name: name.clone(),
            action: Action::Delete,
            before: before.clone(),
            after: Value::NULL.with_marks(before.marks()),
        };
        out.outputs.extend(removed.map(change));
    }

    fn record_output(&self, output: &Output, value: &Value, out: &mut WalkOutput) {
        let stored = self.request.prior.outputs.get(&output.name);
        let before = stored.cloned().unwrap_or(Value::NULL);
        let kept = if value.is_wholly_known() { Marks::NONE } else { before.deep_marks() };
        let assumed = if self.request.prior.premises.is_some() {
            value.unmarked()
        } else {
            bind(&value.unmarked(), &before.unmarked())
        };
        let after =
            assumed.with_marks(value.marks().only(Marks::SENSITIVE) | (value.deep_marks() | kept).only(Marks::HIDDEN));
        let action = match stored {
            _ if after.is_null() && before.is_null() => Action::NoOp,
            None => Action::Create,
            Some(_) if is_same_with_type(&before, &after) && after.is_sensitive() == before.is_sensitive() => {
                Action::NoOp
            }
            Some(_) => Action::Update,
        };
        match self.operation {
            Operation::Apply if after.is_null() => drop(out.state.outputs.remove(&output.name)),
            Operation::Apply => drop(out.state.outputs.insert(
                output.name.clone(),
                storable(&after, || Term::answer(format!("output.{}", output.name), [output.name.clone().into()])),
            )),
            _ => out.outputs.push(OutputChange { name: output.name.clone(), action, before, after }),
        }
    }
}
