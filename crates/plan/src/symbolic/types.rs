//! Attributes that take any type. There another type is another value, and a symbol may hide it.

use std::cell::Cell;
use std::collections::BTreeMap;

use simulate_eval::Tracer;
use simulate_syntax::Expr;
use simulate_syntax::diag::Diagnostic;
use simulate_value::{Marks, Str, Type, Value};

use super::is_same_with_type;
use crate::resource::Instance;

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

impl Instance<'_> {
    fn takes_any_type(&self, name: &str) -> bool {
        self.binding.schema.block.attributes.get(name).is_some_and(|attribute| attribute.ty.has_dynamic())
    }

    /// The attributes in whose type a symbol has a say, each with a digest of what decides it. A symbol in the branch
    /// not taken has one too, so there all the values that the expression meets count.
    pub fn unsure_types(&self, config: &Value) -> BTreeMap<Str, u128> {
        if !self.binding.has_pack || !(config.has_symbols() || config.deep_marks().has(Marks::TYPE_UNSURE)) {
            return BTreeMap::new();
        }
        let digest = |(name, value): &(Str, Value)| {
            let met = Met(Cell::new(Value::from(value.ty().to_string()).digest()));
            let is_unsure = is_unsure(value);
            if is_unsure {
                self.walker.evaluator(&self.context).traced(&met).evaluate(&self.binding.body.argument(name)?.value);
            }
            (value.has_symbols() || is_unsure).then(|| (name.clone(), met.0.get()))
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
