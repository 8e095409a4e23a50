//! Attributes that take any type. There another type is another value, and a symbol may hide it.

use simulate_value::{Marks, Str, Term, Type, Value};

use super::is_same_with_type;
use crate::resource::Instance;

impl Instance<'_> {
    fn takes_any_type(&self, name: &str) -> bool {
        self.binding.schema.block.attributes.get(name).is_some_and(|attribute| attribute.ty.has_dynamic())
    }

    /// The attributes in whose type a symbol has a say, as one in the branch not taken does.
    pub fn unsure_types(&self, config: &Value) -> Vec<Str> {
        if !self.binding.has_pack || !config.deep_marks().has(Marks::TYPE_UNSURE) {
            return Vec::new();
        }
        let unsure = config.entries().iter().filter(|(name, value)| self.takes_any_type(name) && is_unsure(value));
        unsure.map(|(name, _)| name.clone()).collect()
    }

    /// `config`, with a symbol for each attribute that is as in `before`, but may have another type.
    pub fn with_unsure_types(&self, config: Value, before: &Value) -> Value {
        let stored = self.walker.request.prior.current(&self.address).map(|object| &object.simulated);
        let Some(then) = stored.filter(|stored| stored.keeps_symbols).map(|stored| &stored.unsure_types) else {
            return config;
        };
        let now = self.unsure_types(&config);
        let differing = then.iter().chain(&now).filter(|name| then.contains(name) != now.contains(name));
        differing.fold(config.clone(), |whole, name| match config.get_or_null(name) {
            value if value.is_same(before.get_or_null(name)) => {
                let symbol = Value::symbol(Type::Dynamic, Term::call("converted", [value.clone()]));
                whole.with_attribute(name, symbol.with_marks(value.deep_marks()))
            }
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
        true => value.ty() != Type::String,
        false => value.members().any(|(_, member)| is_unsure(member)),
    }
}
