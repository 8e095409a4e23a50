//! Attributes, indexes and splats.

use std::sync::Arc;

use simulate_syntax::diag::{Span, did_you_mean};
use simulate_syntax::{Access, Step};
use simulate_value::{Kind, Marks, Type, Unknown, Value, convert};

use super::{Evaluator, Event};
use crate::origin::Derivation;

/// An unknown member of `container`, which is unknown for the same reason.
fn unknown_member(container: &Value, ty: Type) -> Value {
    let origin = container.as_unknown().or(container.open_rest()).and_then(|unknown| unknown.origin);
    Value::from(Unknown { origin, ..Unknown::new(ty) })
}

/// The source text that a step applies to.
fn subject<'a>(whole: &'a Span, step: &Step) -> &'a str {
    whole.text().get(..step.span.start().byte.saturating_sub(whole.start().byte)).unwrap_or_default()
}

impl Evaluator<'_> {
    /// `whole` is the span of the expression that the steps end.
    pub(super) fn steps(&mut self, value: Value, steps: &[Step], whole: &Span) -> Value {
        self.steps_since(self.diagnostics.len(), value, steps, whole)
    }

    /// Diagnostics from position `before` are those of `value`. As in Terraform, steps go on with what is left of it.
    pub(super) fn steps_since(&mut self, before: usize, mut value: Value, steps: &[Step], whole: &Span) -> Value {
        let mut is_written_block = false;
        for step in steps {
            let is_splat = matches!(step.access, Access::Splat(_));
            if self.failed_since(before) && (is_splat || (value.is_untyped() && step.attribute().is_some())) {
                value = Value::dynamic();
                continue;
            }
            // With no schema, nothing says whether a block that is written once is a list or a lone object.
            if let (true, Some(_), [block]) = (is_written_block, step.attribute(), value.elements()) {
                value = block.clone().with_marks(value.marks());
            }
            self.note(|| Event::Step(step, &value));
            let (mut member, key) = match &step.access {
                Access::Attribute(name) => (self.attribute(&value, name, step, whole), None),
                Access::Index(key) => {
                    let key = self.value(key);
                    (self.index(&value, &key, step, whole), Some(key))
                }
                Access::Splat(each) => (self.splat(&value, each, step, whole), None),
            };
            if !member.is_determined() && !self.failed_since(before) {
                member = match (&step.access, &key) {
                    (Access::Splat(each), _) if !value.is_known() => self.symbolic_splat(member, &value, each, whole),
                    (Access::Attribute(name), _) if value.get(name).is_none() => {
                        self.symbolic_member(member, &value, &name.clone().into(), whole)
                    }
                    (_, Some(key)) if !value.is_known() || !key.is_known() || member.term().is_none() => {
                        self.symbolic_member(member, &value, key, whole)
                    }
                    _ => member,
                };
            }
            if !value.is_known() {
                let key = key.or_else(|| step.attribute().cloned().map(Value::from)).unwrap_or_else(Value::dynamic);
                member = self.made(member, || Derivation::Member { container: value.clone(), key });
            }
            self.has_met_guess |= value.marks().has(Marks::MOCKED);
            is_written_block = value.open_rest().and(member.elements().first().and_then(Value::open_rest)).is_some();
            // What a failed step leaves has no marks.
            let is_lost = self.failed_since(before) && !member.is_known();
            value = if is_lost { member } else { member.with_marks(value.marks()) };
        }
        self.has_met_guess |= value.deep_marks().has(Marks::MOCKED);
        value
    }

    fn attribute(&mut self, value: &Value, name: &str, step: &Step, whole: &Span) -> Value {
        if let Some(member) = value.get(name) {
            return member.clone();
        }
        if value.is_null() {
            let detail = self.hint(|| format!("{} is null, so it has no {name:?}.", subject(whole, step)));
            return self.error(&step.span, "Attempt to get attribute from null value", detail);
        }
        let ty = value.ty();
        let (summary, detail) = match (&ty, ty.attribute(name)) {
            (_, Some(attribute)) => return unknown_member(value, attribute.clone()),
            (Type::Map(element), _) if !value.is_known() => return unknown_member(value, (**element).clone()),
            _ if ty == Type::Dynamic || value.open_rest().is_some() => return unknown_member(value, Type::Dynamic),
            (Type::Map(_), _) => (
                "Missing map element",
                self.hint(|| missing_name(value, &name.into(), subject(whole, step), self.may_suggest(value))),
            ),
            (Type::Object(_), _) => (
                "Unsupported attribute",
                self.hint(|| missing_name(value, &name.into(), subject(whole, step), self.may_suggest(value))),
            ),
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), _) => {
                let subject = subject(whole, step);
                let detail = format!(
                    "{subject} is a {}. For the {name} of every element, write {subject}[*].{name}.",
                    ty.friendly_name()
                );
                ("Unsupported attribute", detail)
            }
            _ => ("Unsupported attribute", format!("{} is a {ty}, which has no attributes.", subject(whole, step))),
        };
        self.error(&step.span, summary, detail)
    }

    fn index(&mut self, value: &Value, key: &Value, step: &Step, whole: &Span) -> Value {
        if value.is_null() {
            let detail = self.hint(|| format!("{} is null, so it has no elements.", subject(whole, step)));
            return self.error(&step.span, "Attempt to index null value", detail);
        }
        let detail = match element(value, key) {
            Ok(element) if key.is_known() => return element,
            Ok(element) => return self.derived(element.with_origin(None), whole, &[&value.clone(), key]),
            Err(fault) => self.hint(|| fault.describe(value, key, whole, step, self.may_suggest(value))),
        };
        self.error(&step.span, "Invalid index", detail)
    }

    fn hint(&self, describe: impl FnOnce() -> String) -> String {
        if self.is_tentative && self.tracer.is_none_or(|tracer| !tracer.reads_errors()) {
            "There is no such element.".into()
        } else {
            describe()
        }
    }

    /// Whether a missing key is worth a search for one like it. Of many such errors only the first few are shown.
    fn may_suggest(&self, container: &Value) -> bool {
        const FEW_KEYS: usize = 200;
        const MOST_SEARCHES: usize = 20;
        let searches = &self.runtime.suggestions;
        container.entries().len() <= FEW_KEYS || searches.replace(searches.get() + 1) < MOST_SEARCHES
    }

    fn splat(&mut self, source: &Value, each: &[Step], step: &Step, whole: &Span) -> Value {
        let ty = source.ty();
        let is_sequence = matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_));
        match source.kind() {
            Kind::Null(_) if is_sequence => {
                let detail = format!(
                    "{} is a null {}, so a splat cannot take its elements.",
                    subject(whole, step),
                    ty.friendly_name()
                );
                self.error(&step.span, "Splat of null value", detail)
            }
            Kind::Null(_) => Value::tuple([]),
            Kind::Unknown(_) if ty == Type::Dynamic => unknown_member(source, ty),
            Kind::Unknown(_) if is_sequence => self.splat_unknown(source, each, whole),
            Kind::List(items) | Kind::Set(items) if items.is_empty() => {
                let element = self.steps(Value::unknown(ty.element().cloned().unwrap_or(Type::Dynamic)), each, whole);
                Value::list(element.ty(), [])
            }
            Kind::List(_) | Kind::Set(_) | Kind::Tuple(_) => self.splat_known(source, each, step, whole),
            _ => {
                let before = self.diagnostics.len();
                let only = self.steps(source.clone(), each, whole);
                match source.is_never_null() {
                    // A null would give no element at all.
                    false => unknown_member(source, Type::Dynamic),
                    true if self.failed_since(before) => Value::unknown(Type::tuple([only.ty()])),
                    true => Value::tuple([only]),
                }
            }
        }
    }

    fn splat_known(&mut self, source: &Value, each: &[Step], step: &Step, whole: &Span) -> Value {
        let (runtime, is_static) = (self.runtime, each.iter().all(Step::is_static));
        let inputs = if is_static { std::slice::from_ref(source) } else { &[] };
        let result = runtime.result_cache.recall_or(&step.span, inputs, || self.splat_each(source, each, whole));
        result.unwrap_or_else(Value::unknown)
    }

    /// After an error, the type that the result would have had.
    fn splat_each(&mut self, source: &Value, each: &[Step], whole: &Span) -> Result<Value, Type> {
        let before = self.diagnostics.len();
        let mut results = Vec::with_capacity(source.elements().len());
        for element in source.elements() {
            results.push(self.steps(element.clone(), each, whole));
            if self.diagnostics.len() - before >= if self.is_tentative { 1 } else { super::MOST_LOOP_ERRORS } {
                break;
            }
        }
        if self.failed_since(before) {
            let (reported, tracer) = (self.diagnostics.len(), self.tracer.take());
            let ty = self.splat_unknown(source, each, whole).ty();
            self.diagnostics.truncate(reported);
            self.tracer = tracer;
            return Err(ty);
        }
        let mut types = results.iter().filter(|result| !result.is_untyped()).map(Value::ty);
        let mut is_uniform = || types.next().is_none_or(|first| types.all(|ty| ty == first));
        let is_list = !matches!(source.kind(), Kind::Tuple(_)) && is_uniform();
        Ok(if is_list { Value::list(Type::Dynamic, results) } else { Value::tuple(results) })
    }

    fn splat_unknown(&mut self, source: &Value, each: &[Step], whole: &Span) -> Value {
        let mut result_type = |ty: &Type| self.steps(Value::unknown(ty.clone()), each, whole).ty();
        let ty = match source.ty() {
            Type::Tuple(elements) => Type::Tuple(elements.iter().map(result_type).collect()),
            collection => Type::List(Arc::new(result_type(collection.element().unwrap_or(&Type::Dynamic)))),
        };
        let (min_length, max_length) = if ty.is_collection() { source.length_range() } else { (0, None) };
        Unknown { origin: source.first_origin(), min_length, max_length, ..Unknown::not_null(ty) }.into()
    }
}

enum IndexFault {
    NullKey,
    KeyType(&'static str),
    Absent,
    NotIndexable,
}

fn element(value: &Value, key: &Value) -> Result<Value, IndexFault> {
    if key.is_null() {
        return Err(IndexFault::NullKey);
    }
    // Building the type of a tuple or an object costs more than finding the element.
    let at_hand = match (value.kind(), key.kind()) {
        (Kind::Tuple(items), Kind::Number(_)) => key.as_i64().and_then(|index| items.get(usize::try_from(index).ok()?)),
        (Kind::Object(entries), Kind::String(name)) => entries.get(name),
        _ => None,
    };
    if let Some(found) = at_hand.filter(|_| key.marks().is_empty()) {
        return Ok(found.clone());
    }
    if value.is_untyped() || key.is_untyped() {
        return Ok(unknown_member(value, Type::Dynamic));
    }
    let ty = value.ty();
    let (key_type, key_name) = match ty {
        Type::List(_) | Type::Tuple(_) => (Type::Number, "a number"),
        Type::Map(_) | Type::Object(_) => (Type::String, "a string"),
        _ => return Err(IndexFault::NotIndexable),
    };
    let key = convert(key, &key_type).map_err(|_| IndexFault::KeyType(key_name))?;
    if !key.is_known() || (!value.is_known() && ty.is_collection()) {
        return Ok(unknown_member(value, ty.element().cloned().unwrap_or(Type::Dynamic)));
    }
    let position = key.as_i64().and_then(|index| usize::try_from(index).ok());
    let found = match (&ty, key.as_str()) {
        (Type::Tuple(types), _) if !value.is_known() => {
            position.and_then(|p| types.get(p)).map(|ty| unknown_member(value, ty.clone()))
        }
        (_, Some(name)) if !value.is_known() => ty.attribute(name).map(|ty| unknown_member(value, ty.clone())),
        (_, Some(name)) => {
            value.get(name).cloned().or_else(|| value.open_rest().map(|_| unknown_member(value, Type::Dynamic)))
        }
        _ => position.and_then(|position| value.elements().get(position)).cloned(),
    };
    // Terraform drops the marks of an object's key.
    let marks = if matches!(ty, Type::Object(_)) { key.marks().only(Marks::ADDED) } else { key.marks() };
    Ok(found.ok_or(IndexFault::Absent)?.with_marks(marks))
}

impl IndexFault {
    fn describe(&self, value: &Value, key: &Value, whole: &Span, step: &Step, suggests: bool) -> String {
        let (ty, subject) = (value.ty(), subject(whole, step));
        match (self, &ty) {
            (IndexFault::NullKey, _) => "The key is null.".into(),
            (IndexFault::KeyType(wanted), _) => {
                format!("{subject} is a {}, so its key must be {wanted}, not {key}.", ty.friendly_name())
            }
            (IndexFault::NotIndexable, Type::Set(element)) => {
                let order = if element.is_primitive() {
                    "sorted by value"
                } else {
                    "sorted by an encoding of all their attributes"
                };
                let rest = whole.text().get(subject.len()..).unwrap_or(step.span.text());
                format!(
                    "{subject} is a set, and a set has no indexes: its elements are {order}, not kept as written.\n\n\
                     To use every element, give the set to for_each or to a for expression. If there is only one, \
                     write one({subject}). To pick by position in that sorted order, write tolist({subject}){rest}."
                )
            }
            (IndexFault::NotIndexable, _) => format!("{subject} is a {ty}, which has no elements."),
            (IndexFault::Absent, Type::Map(_) | Type::Object(_)) => missing_name(value, key, subject, suggests),
            (IndexFault::Absent, _) if value.is_secret() => {
                format!("{subject} has no element {key}.")
            }
            (IndexFault::Absent, _) => match value.length_range().0 {
                0 => format!("{subject} is empty, so it has no element {key}."),
                length => format!("{subject} has no element {key}: its indexes run from 0 to {}.", length - 1),
            },
        }
    }
}

fn missing_name(container: &Value, key: &Value, subject: &str, suggests: bool) -> String {
    if !suggests {
        return format!("{subject} has no {key}.");
    }
    let hidden = (container.marks() | key.marks()).has(Marks::SECRET);
    let names: Vec<_> = match container.ty() {
        Type::Object(object) => object.attributes().iter().map(|(name, _)| name.clone()).collect(),
        _ => container.entries().iter().map(|(name, _)| name.clone()).collect(),
    };
    let hint = match did_you_mean(key.as_str().unwrap_or_default(), &names) {
        _ if hidden => String::new(),
        hint if hint.is_empty() && (1..=8).contains(&names.len()) => format!(" It has {names:?}."),
        hint => hint,
    };
    format!("{subject} has no {key}.{hint}")
}
