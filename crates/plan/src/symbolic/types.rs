//! Attributes that take any type. There another type is another value, and a symbol may hide it.

use std::cell::Cell;
use std::collections::BTreeMap;

use simulate_eval::Tracer;
use simulate_syntax::Expr;
use simulate_syntax::diag::Diagnostic;
use simulate_value::{Marks, Str, Type, Value};

use super::is_same_with_type;
use crate::resource::Instance;
use crate::walk::Walker;
use crate::walk_output::WalkOutput;
use crate::{EvalContext, ScopeId};

/// A digest of each value in turn.
struct Met(Cell<u128>);

impl Tracer for Met {
    fn evaluated(&self, _: &Expr, value: &Value, _: &[Diagnostic]) {
        self.0.set(self.0.get().rotate_left(1) ^ value.digest());
    }

    fn reads_errors(&self) -> bool {
        false
    }
}

impl Walker {
    /// A symbol in the branch not taken has a say too, so there all the values that the expression meets count.
    fn what_decides_type(&self, context: &EvalContext, expr: &Expr, value: &Value) -> u128 {
        let met = Met(Cell::new(Value::from(value.ty().to_string()).digest()));
        if is_unsure(value) {
            self.evaluator(context).traced(&met).evaluate(expr);
        }
        met.0.get()
    }

    /// The value of a root module's output, or under `-from` a symbol if it is as before but may have another type.
    pub(crate) fn with_unsure_type(&self, name: &Str, expr: &Expr, value: Value, out: &mut WalkOutput) -> Value {
        let now = || is_unsure(&value).then(|| self.what_decides_type(&self.context(ScopeId::ROOT), expr, &value));
        if self.request.is_earlier_side {
            out.premises.output_types.extend(now().map(|digest| (name.clone(), digest)));
        }
        let is_as_before = self.request.prior.outputs.get(name).is_some_and(|before| before.is_same(&value));
        let earlier = self.earlier_premises().filter(|_| is_as_before && !value.is_null());
        if earlier.is_some_and(|earlier| earlier.output_types.get(name).copied() != now()) {
            value.converted()
        } else {
            value
        }
    }
}

impl Instance<'_> {
    fn takes_any_type(&self, name: &str) -> bool {
        self.binding.schema.block.attributes.get(name).is_some_and(|attribute| attribute.ty.has_dynamic())
    }

    /// The attributes in whose type a symbol has a say, each with a digest of what decides it.
    pub fn unsure_types(&self, config: &Value) -> BTreeMap<Str, u128> {
        if !self.binding.has_pack || !(config.has_symbols() || config.deep_marks().has(Marks::TYPE_UNSURE)) {
            return BTreeMap::new();
        }
        let digest = |(name, value): &(Str, Value)| {
            let argument = self.binding.body.argument(name).filter(|_| value.has_symbols() || is_unsure(value))?;
            Some((name.clone(), self.walker.what_decides_type(&self.context, &argument.value, value)))
        };
        config.entries().iter().filter(|(name, _)| self.takes_any_type(name)).filter_map(digest).collect()
    }

    /// `config`, with a symbol for each attribute that is as in `before`, but may have another type.
    pub fn with_unsure_types(&self, config: Value, before: &Value) -> Value {
        let stored = self.walker.request.prior.current(&self.address).map(|object| &object.simulated);
        let Some(then) = stored.filter(|stored| stored.keeps_symbols).map(|stored| &stored.unsure_types) else {
            return config;
        };
        let now = self.unsure_types(&config);
        let differing = then.keys().chain(now.keys()).filter(|name| then.get(*name) != now.get(*name));
        differing.fold(config.clone(), |whole, name| match config.get_or_null(name) {
            value if value.is_same(before.get_or_null(name)) => whole.with_attribute(name, value.converted()),
            _ => whole,
        })
    }

    /// For two values that are otherwise alike.
    pub(super) fn may_differ_in_type(&self, name: &str, old: &Value, new: &Value) -> bool {
        (old.is_same(new) && !is_same_with_type(old, new))
            || (self.takes_any_type(name)
                && new.is_wholly_known()
                && old.ty() != new.ty()
                && self.walker.lacks_values())
    }
}

/// A text stays one, whatever stands beside it.
fn is_unsure(value: &Value) -> bool {
    match value.marks().has(Marks::TYPE_UNSURE) {
        true => value.is_null() || value.ty() != Type::String,
        false => value.members().any(|(_, member)| is_unsure(member)),
    }
}
