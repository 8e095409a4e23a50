//! Errors that do not end a plan: on the earlier side of `-from`, those that both sides of a review have, and in an
//! instance that may not exist.
//!
//! The block's value is then a symbol of what it is given, so that an edit to it is still seen.

use simulate_eval::code_of;
use simulate_syntax::Expr;
use simulate_syntax::diag::Kind;
use simulate_value::{Marks, Term, Type, Value};

use crate::graph::{Item, NodeId};
use crate::walk::Walker;
use crate::walk_output::{Failed, Visited, WalkOutput};
use crate::{EvalContext, GuessKind, NodeValue, Repetition, ScopeId};

impl Walker {
    /// The value of a node whose visit has failed, if that is excused. Its errors start at position `first`.
    pub(crate) fn excuse(
        &self,
        id: NodeId,
        scope: ScopeId,
        is_symbolic: bool,
        first: usize,
        out: &mut WalkOutput,
    ) -> Visited<NodeValue> {
        let may_not_exist = is_symbolic || self.presence(scope, &Repetition::SINGLE).is_some();
        // An unknown count is mended by applying in rounds.
        let waits = (self.request.is_earlier_side || !may_not_exist)
            && out.unknown_expansions.iter().any(|unknown| (unknown.node, unknown.scope) == (id, scope));
        let is_refused = out.diagnostics[first..].iter().any(|error| error.is_unsupported);
        if !(may_not_exist || self.request.excuses_errors) || waits || is_refused {
            return Err(Failed);
        }
        for error in out.diagnostics[first..].iter_mut().filter(|diagnostic| diagnostic.is_error()) {
            *error = error.clone().downgraded().of_kind(Kind::Excused);
            if may_not_exist {
                error.add_paragraph("That is an error only if this instance exists, which simulate cannot tell.");
            }
        }
        out.failed_if_present.extend(may_not_exist.then_some((id, scope)));
        let (name, span) = self.graph().declaration(id);
        let (name, span) = (self.scopes[scope].address.qualify(name), span.ok_or(Failed)?);
        let given = Value::tuple(
            self.expressions(id, scope).into_iter().map(|(context, expr)| self.value_or_code(context, expr)),
        );
        let item = self.graph().node(id).item;
        if matches!(item, Item::Resource(_) | Item::Call(_)) {
            out.guess(GuessKind::NotJudged, &name);
            // Only its digest counts, and nothing has said which of these values are secrets.
            out.premises.blocks.insert(
                name.clone(),
                Value::object([(super::premises::FAILS_WITH, given.clone().with_marks(Marks::HIDDEN))]),
            );
        }
        let term = Term::answer(&*name, [name.as_str().into(), given.with_marks(Marks::HIDDEN)]);
        let value = self.left_out(name, span, Type::Dynamic).with_term(Some(term));
        Ok(match item {
            Item::Resource(_) => NodeValue::Resource { value, instances: None },
            Item::Call(_) => NodeValue::UnjudgedCall(value),
            _ => NodeValue::Value(value),
        })
    }

    fn expressions(&self, id: NodeId, scope: ScopeId) -> Vec<(EvalContext<'_>, &Expr)> {
        let (module, node) = (self.module_of(scope), self.graph().node(id));
        let own: Vec<&Expr> = match node.item {
            Item::Variable(i) => return Vec::from_iter(self.variable_argument(scope, &module.variables[i])),
            Item::Local(i) => vec![&module.locals[i].value],
            Item::Output(i) => Vec::from_iter(&module.outputs[i].value),
            Item::Call(i) => module.calls[i].body.arguments.iter().map(|argument| &argument.value).collect(),
            _ => node.binding.iter().flat_map(|binding| binding.body.expressions()).collect(),
        };
        let repeat = self.graph().repeat(id).and_then(|repeat| repeat.argument()).map(|(_, expr)| expr);
        own.into_iter().chain(repeat).map(|expr| (self.context(scope), expr)).collect()
    }

    /// Where an expression gives no value, its code stands for it, with the values that it reads.
    pub(crate) fn value_or_code(&self, context: EvalContext, expr: &Expr) -> Value {
        // An unknown with no origin is that of a block which has not been visited.
        let value = |expr| {
            self.evaluator(&context).try_evaluate(expr).filter(|value| value.is_determined() || !value.lacks_origins())
        };
        value(expr).unwrap_or_else(|| as_code(expr, value))
    }
}

/// A symbol for the code of `expr`, with what `value` gives for its references.
pub(super) fn as_code<'e>(expr: &'e Expr, value: impl Fn(&'e Expr) -> Option<Value>) -> Value {
    let code = Value::from(code_of(&expr.span)).with_marks(Marks::HIDDEN);
    let question = [code].into_iter().chain(expr.references().into_iter().filter_map(value));
    Value::symbol(Type::Dynamic, Term::answer(format!("the expression at {}", expr.span), question))
}
