//! Object constructors and `for` expressions.

use std::collections::BTreeMap;

use simulate_syntax::diag::Span;
use simulate_syntax::{Expr, For};
use simulate_value::symbol::Entry;
use simulate_value::{Kind, Marks, Step, Str, Term, Type, Value};

use super::template::brief;
use super::{Evaluator, Event};
use crate::origin::Cause;

/// The keys and values that iterating over a collection gives. A set's elements are their own keys.
pub fn iterate(collection: &Value) -> impl Iterator<Item = (Value, &Value)> {
    collection.members().map(move |(step, member)| match step {
        _ if matches!(collection.kind(), Kind::Set(_)) => (member.clone(), member),
        Step::Index(index) => (Value::from(index), member),
        Step::Attribute(name) | Step::Key(name) => (Value::from(name), member),
    })
}

/// The results of a `for` expression so far.
#[derive(Default)]
struct Results {
    elements: Vec<Value>,
    groups: BTreeMap<Str, Vec<Value>>,
    marks: Marks,
    /// Each key, or each element if there are no keys, with the unknown filter that may drop it.
    outline: Vec<(Value, Option<Value>)>,
    is_unknown: bool,
    weight: usize,
}

impl Evaluator<'_> {
    pub(super) fn object(&mut self, entries: &[(Expr, Expr)], span: &Span) -> Value {
        let (mut keys, mut marks) = (Vec::new(), Marks::NONE);
        let values = self.apart(entries, |evaluator, (key, value)| {
            keys.push(evaluator.object_key(key).inspect(|key| marks |= key.marks()).unwrap_or_else(Value::dynamic));
            evaluator.value(value)
        });
        match keys.iter().map(|key| key.as_shared_str().cloned()).collect::<Option<Vec<Str>>>() {
            Some(names) => Value::object(names.into_iter().zip(values)).with_marks(marks),
            None => {
                let entries = keys.iter().cloned().zip(values).map(|(key, value)| Entry::definite(key, value));
                // A later key wins, as in `merge`.
                let alone = |entry: Entry| match entry.key.as_shared_str() {
                    Some(name) => Value::object([(name.clone(), entry.value)]),
                    None => Value::symbol(Type::Dynamic, Term::entries(true, [entry])),
                };
                let term = keys.iter().all(Value::is_determined).then(|| match keys.len() {
                    1 => Term::entries(true, entries),
                    _ => Term::call("merge", entries.map(alone)),
                });
                self.caused(Value::dynamic().with_term(term), || Cause::Entries {
                    span: span.clone(),
                    entries: keys.into_iter().map(|key| (key, None)).collect(),
                })
            }
        }
    }

    fn object_key(&mut self, expr: &Expr) -> Option<Value> {
        if expr.static_reference().is_some() {
            let detail = format!("Write ({0}) to use its value as the key, or put {0} in quotes.", expr.span.text());
            self.error(&expr.span, "Ambiguous attribute key", detail);
            return None;
        }
        let key = self.checked(expr)?;
        self.string_key(&key, expr, "Null value as key", "Incorrect key type")
    }

    fn string_key(&mut self, key: &Value, expr: &Expr, if_null: &str, if_mistyped: &str) -> Option<Value> {
        match self.convert(key, &Type::String, expr) {
            _ if key.is_null() => self.error(&expr.span, if_null, "The key is null."),
            Ok(key) => return Some(key),
            Err(_) => self.error(&expr.span, if_mistyped, format!("The key is {}, and must be a string.", brief(key))),
        };
        None
    }

    pub(super) fn for_expression(&mut self, each: &For, span: &Span) -> Value {
        let collection = self.value(&each.collection).hiding_order();
        let (before, mut has_met_symbol) = (self.diagnostics.len(), collection.has_symbols());
        let result = self.loop_over(each, &collection, span, &mut has_met_symbol);
        match has_met_symbol && !result.is_known() && !self.failed_since(before) {
            true => self.symbolic_for(result, each, &collection, span),
            false => result,
        }
    }

    fn loop_over(&mut self, each: &For, collection: &Value, span: &Span, has_met_symbol: &mut bool) -> Value {
        let unknown =
            |evaluator: &Self| evaluator.derived(Value::dynamic(), span, &[collection]).with_marks(collection.marks());
        if collection.is_null() {
            let detail = format!(
                "{} is null. To take that as empty, use coalesce or a conditional.",
                each.collection.span.text()
            );
            return self.error(&each.collection.span, "Iteration over null value", detail);
        } else if collection.is_untyped() {
            // Terraform drops the marks here.
            return unknown(self).without_marks(Marks::SENSITIVE | Marks::EPHEMERAL);
        } else if collection.depth() == 0 && collection.ty().is_primitive() {
            let detail = format!("This is {}, and a for expression needs a collection.", brief(collection));
            return self.error(&each.collection.span, "Iteration over non-iterable value", detail);
        }
        let Some(filter_marks) = self.try_filter(each).filter(|_| self.spend(2, span)) else { return Value::dynamic() };
        if !collection.is_known() {
            return unknown(self).with_marks(filter_marks);
        }
        let mut results = Results { marks: collection.marks(), ..Results::default() };
        let before = self.diagnostics.len();
        let candidates = self.candidates(each, collection);
        let all = candidates.is_none().then(|| iterate(collection).map(|(key, value)| (key, value.clone())));
        for (key, value) in all.into_iter().flatten().chain(candidates.into_iter().flatten()) {
            let weight = results.weight;
            self.with_item(each, key, value, |evaluator| evaluator.iteration(each, &mut results));
            let kept = if results.weight > weight || results.is_unknown { 2 * super::STEPS_IN_A_VALUE } else { 0 };
            let has_said_enough = self.diagnostics.len() - before >= super::MOST_LOOP_ERRORS;
            if !self.spend(2 + kept, span)
                || results.weight > super::HEAVIEST_VALUE
                || has_said_enough
                || !self.refusals.is_empty()
            {
                break;
            }
        }
        // The items of a secret are not marked themselves, so an error may quote one.
        if collection.marks().has(Marks::SECRET) {
            for error in &mut self.diagnostics[before..] {
                error.detail = "The details are left out, because the for expression goes over a secret.".into();
            }
        }
        *has_met_symbol |= results.is_unknown
            && results
                .outline
                .iter()
                .any(|(key, filter)| key.is_symbol() || filter.as_ref().is_some_and(Value::is_symbol));
        let result = match (results.is_unknown, &each.key) {
            (true, _) if self.failed_since(before) => Value::dynamic(),
            (true, _) => {
                self.caused(Value::dynamic(), || Cause::Entries { span: span.clone(), entries: results.outline })
            }
            (false, None) => Value::tuple(results.elements),
            (false, Some(_)) => Value::object(results.groups.into_iter().map(|(key, mut values)| {
                (key, values.pop_if(|_| !each.groups).unwrap_or_else(|| Value::tuple(values)))
            })),
        };
        result.with_marks(results.marks)
    }

    pub(super) fn with_item<T>(
        &mut self,
        each: &For,
        key: Value,
        value: Value,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.bindings.len();
        self.bindings.extend(each.key_name.clone().map(|name| (name, key)));
        self.bindings.push((each.value_name.clone(), value));
        self.note(|| Event::Item(&self.bindings[outer..]));
        let result = work(self);
        self.bindings.truncate(outer);
        result
    }

    /// The filter is tried once with unknown items, so that it is checked even if there are none.
    fn try_filter(&mut self, each: &For) -> Option<Marks> {
        let Some(condition) = &each.condition else { return Some(Marks::NONE) };
        let (before, tracer) = (self.diagnostics.len(), self.tracer.take());
        let trial = self.with_item(each, Value::dynamic(), Value::dynamic(), |evaluator| evaluator.value(condition));
        self.tracer = tracer;
        Some(self.filter(&trial, condition, "Condition is null")?.marks()).filter(|_| !self.failed_since(before))
    }

    fn filter(&mut self, value: &Value, condition: &Expr, if_null: &str) -> Option<Value> {
        match self.convert(value, &Type::Bool, condition) {
            _ if value.is_null() => self.error(&condition.span, if_null, "The condition after \"if\" is null."),
            Ok(flag) => return Some(flag),
            Err(_) => self.error(
                &condition.span,
                INVALID_CONDITION,
                format!("The condition is {}, and must be true or false.", brief(value)),
            ),
        };
        None
    }

    /// Once the result is unknown, Terraform no longer reports an unfit condition or key.
    fn unless(&mut self, is_unknown: bool, check: impl FnOnce(&mut Self) -> Option<Value>) -> Value {
        let before = self.diagnostics.len();
        let checked = check(self);
        if is_unknown {
            self.diagnostics.truncate(before);
        }
        checked.unwrap_or_else(Value::dynamic)
    }

    fn iteration(&mut self, each: &For, results: &mut Results) {
        if let Some(condition) = &each.condition {
            let keeps = self.value(condition);
            results.marks |= keeps.marks();
            // Without keys, Terraform does not check the type of an unknown condition.
            let keeps = match keeps.is_known() || each.key.is_some() {
                true => self.unless(results.is_unknown, |it| it.filter(&keeps, condition, INVALID_CONDITION)),
                false => keeps,
            };
            match keeps.as_bool() {
                Some(true) => {}
                Some(false) => return,
                None => {
                    // Terraform goes no further with this item. Its key serves only the explanation.
                    let key =
                        each.key.as_ref().filter(|_| self.runtime.origins().is_some()).map(|key| self.aside(key).0);
                    results.outline.push((key.unwrap_or(Value::NULL), Some(keeps)));
                    results.is_unknown = true;
                    return;
                }
            }
        }
        let Some(key_expr) = &each.key else {
            let value = self.value(&each.value);
            results.weight += value.weight();
            results.outline.push((Value::NULL, None));
            return results.elements.push(value);
        };
        let key = self.value(key_expr);
        // Nor does it check the type of an unknown key.
        let key = match key.is_known() {
            true => self.unless(results.is_unknown, |it| it.string_key(&key, key_expr, INVALID_KEY, INVALID_KEY)),
            false => key,
        };
        results.marks |= key.marks();
        results.outline.push((key.clone(), None));
        let Some(name) = key.as_shared_str() else { return results.is_unknown = true };
        let value = self.value(&each.value);
        results.weight += value.weight();
        let group = results.groups.entry(name.clone()).or_default();
        if group.is_empty() || each.groups {
            return group.push(value);
        }
        let shown = key.with_marks(results.marks);
        let detail =
            format!("Two items both have the key {shown}. To group their values in a list, put ... after the value.");
        self.error(&key_expr.span, "Duplicate object key", detail);
    }
}

const INVALID_KEY: &str = "Invalid object key";
const INVALID_CONDITION: &str = "Invalid 'for' condition";
