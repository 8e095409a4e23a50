//! `count` and `for_each` over a symbol: instances that may not exist, or that stand for any number.

use std::collections::{BTreeMap, BTreeSet};

use simulate_config::Repeat;
use simulate_eval::Scope;
use simulate_eval::addr::{InstanceAddress, Key};
use simulate_value::symbol::Entry;
use simulate_value::{Term, Type, Value, convert};

use super::could_be;
use crate::graph::{Item, NodeId};
use crate::walk::Walker;
use crate::walk_output::WalkOutput;
use crate::{Evaluation, GuessKind, Repetition, ScopeId};

/// A `count` that cannot exceed this gets an instance for each index.
const MOST_CONDITIONAL: i64 = 64;

impl Walker {
    /// Sorted by key. `None` if which instances there are depends on more than symbols.
    pub(crate) fn symbolic_repetitions(
        &self,
        node: NodeId,
        scope: ScopeId,
        repeat: &Repeat,
        value: &Value,
        out: &mut WalkOutput,
    ) -> Option<Vec<Repetition>> {
        let (entries, key_type, source) = match repeat {
            Repeat::ForEach(expr) => {
                let level = self.context(scope).symbolic_instances();
                (value.symbolic_entries(level)?, Type::String, Some(expr.clone()))
            }
            Repeat::Enabled(_) => {
                return Some(vec![Repetition { when: Some(value.clone()), ..Repetition::SINGLE }])
                    .filter(|_| value.is_symbol());
            }
            _ => (counted(value)?, Type::Number, None),
        };
        let (mut named, mut unnamed) = (BTreeMap::<Key, Entry>::new(), Vec::new());
        for entry in entries.into_iter().map(Entry::ignoring_overrides) {
            // A key of another type is an error only if there is such an entry.
            let unfit = || Value::symbol(key_type.clone(), Term::call("tostring", [entry.key.clone()]));
            let key = convert(&entry.key, &key_type).ok().or_else(|| (!entry.is_definite()).then(unfit));
            let key = key.filter(|key| key.is_determined() && entry.when.is_determined())?;
            let entry = Entry { key, ..entry };
            match Key::from_value(&entry.key) {
                Some(key) => drop(named.entry(key).and_modify(|first| *first = either(first, &entry)).or_insert(entry)),
                None => unnamed.push(entry),
            }
        }
        // Real state says which keys there were.
        let mut is_matched = vec![false; unnamed.len()];
        for key in if unnamed.is_empty() { BTreeSet::new() } else { self.real_keys(node, scope) } {
            let index = key.to_value();
            let found = unnamed.iter().position(|entry| index.ty() == key_type && could_be(&entry.key, &index));
            let Some(found) = found.filter(|_| !named.contains_key(&key)) else { continue };
            let entry = &unnamed[found];
            let member = || {
                Value::symbol(entry.value.ty(), Term::call("at", [entry.value.clone(), value.clone(), index.clone()]))
            };
            let member = if entry.value.is_same(&entry.key) {
                index.clone()
            } else {
                member().with_marks(entry.value.deep_marks())
            };
            let member =
                if entry.value.is_known() && !entry.value.is_same(&entry.key) { entry.value.clone() } else { member };
            named.insert(key, Entry { when: value.clone(), key: index, value: member });
            is_matched[found] = true;
        }
        if is_matched.contains(&true) {
            out.guess(GuessKind::NotJudged, self.scopes[scope].address.qualify(self.graph().declaration(node).0));
        }
        let unnamed = unnamed.into_iter().zip(is_matched).filter(|(_, is_matched)| !is_matched);
        named.extend(unnamed.enumerate().map(|(position, (entry, _))| (Key::symbolic(position), entry)));
        let with_origin = |part: Value| {
            part.map_unknowns(&mut |one| one.clone().with_origin(one.first_origin().or(value.first_origin())))
        };
        let repetition = |(key, entry): (Key, Entry)| {
            let when = if entry.is_definite() { entry.key.clone() } else { entry.when };
            let when = Some(with_origin(when)).filter(|when| !when.is_known());
            Repetition {
                key,
                index: with_origin(entry.key),
                value: with_origin(entry.value),
                source: source.clone(),
                when,
            }
        };
        Some(named.into_iter().map(repetition).collect())
    }

    /// Under `-from`, the instances for a value that waits for apply only if a possible change happens.
    pub(crate) fn doubted_repetitions(
        &self,
        node: NodeId,
        scope: ScopeId,
        repeat: &Repeat,
        value: &Value,
        out: &mut WalkOutput,
    ) -> Option<Vec<Repetition>> {
        let (keyword, expr) = repeat.argument()?;
        self.earlier_premises().and_then(|_| self.doubt_of_unknown(value, out))?;
        let term = Term::answer(format!("the {keyword} at {}", expr.span), [expr.span.to_string().into()]);
        let symbol = Value::symbol(value.ty(), term).with_origin(value.first_origin());
        self.symbolic_repetitions(node, scope, repeat, &symbol, out)
    }

    /// The keys of the objects in real state of a resource, or of a module call.
    fn real_keys(&self, node: NodeId, scope: ScopeId) -> BTreeSet<Key> {
        let (module, prior) = (&self.scopes[scope].address, &self.request.prior);
        let is_real = |address: &&_| prior.current(address).is_some_and(|object| !object.simulated.keeps_symbols);
        let Item::Call(call) = self.graph().node(node).item else {
            let stored = self.stored.get(&Some(node)).into_iter().flatten().filter(|address| address.module == *module);
            return stored.filter(is_real).map(|address| address.key.clone()).collect();
        };
        let name = &self.module_of(scope).calls[call].name;
        let steps = prior
            .instances
            .keys()
            .filter(is_real)
            .filter_map(|address| address.module.0.strip_prefix(&*module.0)?.first());
        steps.filter(|(called, _)| called == name).map(|(_, key)| key.clone()).collect()
    }
}

impl Evaluation {
    /// The symbol that decides whether an instance exists, if one does.
    pub fn presence_of(&self, address: &InstanceAddress) -> Option<Value> {
        let (context, _) = self.instance_context(address)?;
        self.presence(context.scope, context.repetition)
    }

    /// What decides whether an instance exists, in its block and in the modules around it.
    pub(crate) fn presence(&self, scope: ScopeId, repetition: &Repetition) -> Option<Value> {
        let whens = self.enclosing(scope, repetition).filter_map(decider);
        whens.reduce(|inner, outer| Entry::both(&outer, &inner))
    }

    /// An instance, and each instance of a module that it is in.
    pub(crate) fn enclosing<'a>(
        &'a self,
        scope: ScopeId,
        repetition: &'a Repetition,
    ) -> impl Iterator<Item = &'a Repetition> {
        let scopes = std::iter::successors(Some(scope), |scope| self.scopes[*scope].parent);
        [repetition].into_iter().chain(scopes.map(|scope| &self.scopes[scope].repetition))
    }
}

/// What decides whether there is such an instance, and under which keys.
fn decider(Repetition { when, index, .. }: &Repetition) -> Option<Value> {
    let when = when.as_ref()?;
    let is_each = |name| index.term().is_some_and(|term| term.arguments_of(name).is_some());
    Some(match when.ty() {
        _ if index.is_known() || index.is_same(when) || is_each("each.key") || is_each("each.index") => when.clone(),
        Type::Set(_) if is_each("each.value") => when.clone(),
        _ if is_each("each.value") => Value::symbol(Type::Dynamic, Term::call("toset", [when.clone()])),
        _ => Entry::both(when, index),
    })
}

fn counted(count: &Value) -> Option<Vec<Entry>> {
    let count = convert(count, &Type::Number).ok().filter(Value::is_symbol)?;
    let [least, most] = <[_; 2]>::from(count.number_range()).map(|bound| bound.and_then(|bound| bound.number.to_i64()));
    let entry = |key: Value| {
        let is_definite = key.as_i64().zip(least).is_some_and(|(index, least)| index < least);
        Entry { when: if is_definite { true.into() } else { count.clone() }, key, value: Value::NULL }
    };
    Some(match most.filter(|most| *most <= MOST_CONDITIONAL) {
        Some(most) => (0..most).map(|index| entry(index.into())).collect(),
        None => vec![entry(Value::symbol(Type::Number, Term::call("each.index", [count.clone()])))],
    })
}

/// One key that two entries have, as the two results of a conditional may.
fn either(first: &Entry, second: &Entry) -> Entry {
    let call =
        |name, operands: &[&Value]| Value::symbol(Type::Dynamic, Term::call(name, operands.iter().copied().cloned()));
    let when = if first.is_definite() || second.is_definite() {
        true.into()
    } else {
        call("||", &[&first.when, &second.when])
    };
    let value = match first.value.is_same(&second.value) {
        true => first.value.clone(),
        false => call("?", &[&second.when, &second.value, &first.value])
            .with_marks(first.value.deep_marks() | second.value.deep_marks()),
    };
    Entry { when, key: first.key.clone(), value }
}

/// The value of a block of which some instance may not exist.
pub fn gather_symbolic(instances: Vec<(&Repetition, Value)>) -> Value {
    let origin = instances.iter().find_map(|(repetition, _)| repetition.when.as_ref()?.first_origin());
    let mut entries: Vec<Entry> = Vec::new();
    for (repetition, value) in instances {
        let mut entry =
            Entry { when: repetition.when.clone().unwrap_or(true.into()), key: repetition.index.clone(), value };
        // Symbolic keys sort last, and may turn out to be any before them.
        if !entry.key.is_known() {
            entry.yield_to(&Vec::from_iter(entries.iter().map(|earlier| earlier.key.clone())));
        }
        entries.push(entry);
    }
    Value::symbol(Type::Dynamic, Term::entries(true, entries)).with_origin(origin)
}
