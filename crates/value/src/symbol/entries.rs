//! Going over a collection that is a symbol, as `for`, `for_each` and an index do.

use super::{Operator, Term, key_of};
use crate::{Kind, Type, Value, convert};

/// Of the `when` and the key of an entry, and the keys that override it.
const WITHOUT_KEYS: &str = "without_keys";

/// Stands for any number of a collection's members.
#[derive(Clone, Debug)]
pub struct Entry {
    /// `true` for exactly one member. Otherwise a symbol that decides which there are.
    pub when: Value,
    pub key: Value,
    pub value: Value,
}

impl Entry {
    pub fn definite(key: Value, value: Value) -> Entry {
        Entry { when: true.into(), key, value }
    }

    pub fn is_definite(&self) -> bool {
        self.when.is_known()
    }

    /// The `when` of what needs both to hold.
    pub fn both(first: &Value, second: &Value) -> Value {
        match (first.is_known(), second.is_known()) {
            (true, _) => second.clone(),
            (_, true) => first.clone(),
            _ => Value::symbol(Type::Dynamic, Term::call("&&", [first.clone(), second.clone()])),
        }
    }

    /// Notes that it is not there under any of `keys`, for which other entries stand.
    pub fn yield_to(&mut self, keys: &[Value]) {
        if !keys.is_empty() {
            let operands = [self.when.clone(), self.key.clone(), Value::tuple(keys.iter().cloned())];
            self.when = Value::symbol(self.when.ty(), Term::call(WITHOUT_KEYS, operands));
        }
    }

    /// For an entry that is still under its own key, which those that override it then have too.
    #[must_use]
    pub fn ignoring_overrides(mut self) -> Entry {
        while let Some([when, key, _]) = self.when.term().and_then(|term| term.arguments_of(WITHOUT_KEYS))
            && key.is_same(&self.key)
        {
            self.when = when.clone();
        }
        self
    }

    /// The value, as it is found under `key`. Each attribute is a symbol of its own, so an edit to one spares the rest.
    fn value_at(&self, key: &Value) -> Value {
        let when = self.clone().ignoring_overrides().when;
        let found = |value: &Value| match value.is_determined() {
            true => {
                let operands = [value.clone(), when.clone(), key.clone(), self.key.clone()];
                Value::symbol(value.ty(), Term::call("at", operands)).with_marks(value.deep_marks())
            }
            false => value.clone(),
        };
        match self.value.kind() {
            Kind::Object(_) => self.value.map_members(|_, member| found(member)),
            _ => found(&self.value),
        }
    }
}

impl Value {
    /// Whether it is a set of texts or numbers whose order and count depend on the symbols in it.
    pub fn is_unordered(&self) -> bool {
        matches!(self.kind(), Kind::Set(items) if items.len() > 1 && items.iter().any(Value::is_symbol))
            && self.is_determined()
    }

    /// Whether it is a set, even one of a symbol that has no type.
    pub fn is_any_set(&self) -> bool {
        matches!(self.ty(), Type::Set(_)) || self.term().is_some_and(|term| term.arguments_of("toset").is_some())
    }

    /// One symbol for a set that [`Value::is_unordered`]. Any other value is returned as it is.
    #[must_use]
    pub fn hiding_order(self) -> Value {
        if !self.is_unordered() {
            return self;
        }
        let term = Term::call("toset", [Value::tuple(self.elements().iter().cloned())]);
        Value::symbol(self.ty(), term).with_origin(self.first_origin()).with_marks(self.deep_marks())
    }

    /// What a collection holds, as far as its term tells. `level` counts the loops over symbols around this one.
    ///
    /// `None` for an unknown with no term.
    pub fn symbolic_entries(&self, level: usize) -> Option<Vec<Entry>> {
        if self.is_known() {
            let is_set = matches!(self.kind(), Kind::Set(_));
            let entry = |(step, member): (_, &Value)| {
                let member = member.clone().with_marks(self.marks());
                Entry::definite(if is_set { member.clone() } else { key_of(&step) }, member)
            };
            return Some(self.members().map(entry).collect());
        }
        let term = self.term()?;
        let inner = |operand: &Value| operand.symbolic_entries(level);
        let (entries, is_keyed) = match (term.operator(), term.operands()) {
            (Operator::Entries { is_keyed }, operands) => {
                let entry = |[when, key, value]: &[Value; 3]| Entry {
                    when: when.clone(),
                    key: key.clone(),
                    value: value.clone(),
                };
                (operands.as_chunks().0.iter().map(entry).collect(), *is_keyed)
            }
            (Operator::Call(name), [list]) if &**name == "toset" => (inner(list)?, false),
            (Operator::Call(name), [map]) if &**name == "values" => (inner(map)?, false),
            (Operator::Call(name), [map]) if &**name == "keys" => {
                (inner(map)?.into_iter().map(|entry| Entry { value: entry.key.clone(), ..entry }).collect(), false)
            }
            (Operator::Call(name), lists) if &**name == "concat" => {
                (lists.iter().map(inner).collect::<Option<Vec<_>>>()?.concat(), false)
            }
            (Operator::Call(name), maps) if &**name == "merge" => (merged(maps, level)?, true),
            (Operator::Call(name), [condition, yes, no]) if &**name == "?" => {
                let negated = Value::symbol(Type::Bool, Term::call("!", [condition.clone()]));
                let under = |condition: &Value, branch| {
                    let narrow = |entry: Entry| Entry { when: Entry::both(condition, &entry.when), ..entry };
                    Some(inner(branch)?.into_iter().map(narrow).collect::<Vec<_>>())
                };
                let is_list = [yes, no].iter().any(|branch| matches!(branch.ty(), Type::List(_) | Type::Tuple(_)));
                ([under(condition, yes)?, under(&negated, no)?].concat(), !is_list)
            }
            _ if self.is_symbol() => return Some(vec![self.any_entry(level)]),
            _ => return None,
        };
        let is_set = self.is_any_set();
        let whens = Value::tuple(entries.iter().map(|entry: &Entry| entry.when.clone()));
        let complete = |(position, mut entry): (usize, Entry)| {
            entry.value = entry.value.with_marks(self.marks());
            if is_set {
                let element = self.ty().element().cloned().unwrap_or(Type::Dynamic);
                entry.value = convert(&entry.value, &element).unwrap_or(entry.value);
                entry.key = entry.value.clone();
                // However many members give the same element, the set has it once.
                if entry.value.is_known() && entry.when.ty().is_collection() {
                    let length = Value::symbol(Type::Number, Term::call("length", [entry.when.clone()]));
                    entry.when = Value::symbol(Type::Bool, Term::call(">", [length, 0_i64.into()]));
                }
            } else if !is_keyed {
                entry.key = Value::symbol(
                    Type::Number,
                    Term::call("each.index", [whens.clone(), position.into(), level.into()]),
                );
            }
            entry
        };
        Some(entries.into_iter().enumerate().map(complete).collect())
    }

    fn any_entry(&self, level: usize) -> Entry {
        let ty = self.ty();
        // A set has the members of the list that it was made from.
        let whole = match &ty {
            Type::Set(element) => self.clone().refine(|unknown| unknown.ty = Type::List(element.clone())),
            _ => self.clone(),
        };
        let each =
            |name, ty| Value::symbol(ty, Term::call(name, [whole.clone(), level.into()])).with_marks(self.marks());
        let value = each("each.value", ty.element().cloned().unwrap_or(Type::Dynamic));
        let key = match ty {
            Type::Set(_) => value.clone(),
            Type::List(_) | Type::Tuple(_) => each("each.key", Type::Number),
            Type::Map(_) | Type::Object(_) => each("each.key", Type::String),
            _ => each("each.key", Type::Dynamic),
        };
        Entry { when: whole, key, value }
    }

    /// The member at `key` of an unknown, where its term says more than that it is one.
    pub fn symbolic_member(&self, key: &Value) -> Option<Value> {
        let term = self.term().filter(|_| key.is_determined())?;
        if let Some(maps) = term.arguments_of("merge") {
            let mut last_known = maps.iter().rev().take_while(|map| map.is_known());
            return last_known.find_map(|map| Some(map.get(key.as_str()?)?.clone().with_marks(map.marks())));
        }
        let Operator::Entries { .. } = term.operator() else { return None };
        let mut candidates = self.symbolic_entries(0)?;
        let is_named = |entry: &Entry| entry.key.is_same(key) && (entry.is_definite() || key.is_symbol());
        if let Some(entry) = candidates.iter().find(|entry| is_named(entry)) {
            // A condition may have left it out, which `try` would notice.
            let entry = entry.clone().ignoring_overrides();
            let is_filtered = entry.when.term().is_some_and(|when| when.arguments_of("&&").is_some())
                || (entry.when.ty() == Type::Bool && !entry.is_definite());
            return Some(if is_filtered { entry.value_at(key) } else { entry.value.clone() });
        }
        candidates.retain(|entry| entry.key.equals(key) != Some(false));
        if let [only] = &candidates[..] { Some(only.value_at(key)) } else { None }
    }
}

/// A later map wins, so what a symbol follows may be overridden.
fn merged(maps: &[Value], level: usize) -> Option<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    for map in maps.iter().filter(|map| !map.is_null()) {
        if map.is_known() {
            entries.retain(|entry| entry.key.as_str().is_none_or(|key| map.get(key).is_none()));
            let keys = Vec::from_iter(map.entries().iter().map(|(key, _)| key.clone().into()));
            entries.iter_mut().filter(|entry| !entry.key.is_known()).for_each(|entry| entry.yield_to(&keys));
        } else {
            for entry in &mut entries {
                let term = Term::call("lookup", [map.clone(), entry.key.clone(), entry.value.clone()]);
                entry.value = Value::symbol(Type::Dynamic, term).with_marks(entry.value.deep_marks());
            }
        }
        let mut added = map.symbolic_entries(level)?;
        if !map.is_known() {
            let keys = Vec::from_iter(entries.iter().map(|entry| entry.key.clone()));
            added.iter_mut().for_each(|entry| entry.yield_to(&keys));
        }
        entries.extend(added);
    }
    Some(entries)
}
