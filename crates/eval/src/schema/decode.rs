//! Evaluating a block's body to the object that a provider receives.

use simulate_syntax::Argument;
use simulate_syntax::diag::Kind::Rejected;
use simulate_syntax::diag::{Diagnostic, has_errors};
use simulate_value::symbol::Entry;
use simulate_value::{Marks, Str, Term, Type, Value, convert};

use super::body::{BoundBlock, Dynamic};
use super::{Attribute, BoundBody, Nesting};
use crate::{Evaluator, brief, iterate};

struct Decoder<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    /// What the provider would say of the schema's flags, had the body no other error.
    objections: Vec<Diagnostic>,
}

/// The blocks of one type, once `dynamic` ones are expanded.
#[derive(Default)]
struct Expanded<'f> {
    blocks: Vec<(Str, Value)>,
    bound: Vec<&'f BoundBlock>,
    /// Each `dynamic` block whose `for_each` is not known, with an unknown that stands for the blocks that it gives.
    unknown: Vec<(&'f BoundBlock, Value)>,
    marks: Marks,
}

impl BoundBody {
    /// The object, or `None` after an error, which is left in `evaluator`.
    pub fn decode(&self, evaluator: &mut Evaluator) -> Option<Value> {
        let before = evaluator.diagnostics.len();
        let mut decoder = Decoder { evaluator, objections: Vec::new() };
        let value = decoder.object(self);
        if !has_errors(&decoder.evaluator.diagnostics[before..]) {
            let objections = decoder.objections.into_iter().map(|error| error.of_kind(Rejected));
            decoder.evaluator.diagnostics.extend(objections);
        }
        (!has_errors(&evaluator.diagnostics[before..])).then_some(value)
    }

    fn report_all_errors(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.extend_from_slice(&self.errors);
        self.blocks.iter().for_each(|block| block.body.report_all_errors(diagnostics));
    }
}

impl Decoder<'_, '_> {
    fn object(&mut self, body: &BoundBody) -> Value {
        self.evaluator.diagnostics.extend_from_slice(&body.errors);
        let (schema, mut written) = (&body.schema, Vec::with_capacity(body.arguments.len() + body.blocks.len()));
        for argument in &body.arguments {
            let attribute = schema.attributes.get(&argument.name);
            written.extend(attribute.map(|attribute| (&*argument.name, self.argument(argument, attribute))));
        }
        let required = schema.blocks.iter().filter(|(_, nested)| nested.min_items > 0).map(|(name, _)| name);
        let mut names: Vec<&Str> = body.blocks.iter().map(|block| &block.name).chain(required).collect();
        names.sort_unstable();
        names.dedup();
        for name in names.into_iter().filter(|name| body.argument(name).is_none()) {
            written.extend(self.blocks(body, name).map(|blocks| (&**name, blocks)));
        }
        schema.empty_value().with_attributes(written)
    }

    fn argument(&mut self, argument: &Argument, attribute: &Attribute) -> Value {
        let (name, span) = (&argument.name, &argument.value.span);
        let Some(given) = self.evaluator.try_evaluate(&argument.value) else {
            return Value::unknown(attribute.ty.clone());
        };
        let value = convert(&given, &constraint(attribute)).unwrap_or_else(|mut error| {
            let shown = if attribute.sensitive { given.clone().with_marks(Marks::SENSITIVE) } else { given.clone() };
            if shown.deep_marks().has(Marks::SECRET) {
                error.path = Default::default();
            }
            let detail = format!(
                "{name} is given {}, but {error}.{}",
                brief(&shown),
                type_hint(argument, &given, &attribute.ty)
            );
            self.evaluator.diagnostics.push(Diagnostic::error("Incorrect attribute value type", detail).at(span));
            Value::unknown(attribute.ty.clone())
        });
        if value.is_null() && attribute.required {
            self.objections.push(
                Diagnostic::error("Missing required argument", format!("{name} is required, and is null.")).at(span),
            );
        } else if !value.is_null() && !attribute.required && !attribute.optional {
            let detail = format!("The provider decides {name}, so it can be read but not set.");
            self.objections.push(Diagnostic::error("Value for unconfigurable attribute", detail).at(span));
        }
        value
    }

    /// The value of the blocks named `name`; `None` if there are none.
    fn blocks(&mut self, body: &BoundBody, name: &Str) -> Option<Value> {
        let mut written = body.blocks.iter().filter(|block| block.name == *name).peekable();
        let nested = written.peek().copied().map(|block| &block.nested).or(body.schema.blocks.get(name))?;
        let mut expanded = Expanded::default();
        for block in written {
            match &block.dynamic {
                Some(dynamic) => self.expand(block, dynamic, &mut expanded),
                None => {
                    expanded
                        .blocks
                        .push((block.label.clone(), simulate_syntax::stack::with_room(|| self.object(&block.body))));
                    expanded.bound.push(block);
                }
            }
        }
        if let Some((_, unknown)) = expanded.unknown.first().filter(|_| body.schema.blocks.contains_key(name)) {
            let written = Value::tuple(expanded.blocks.iter().map(|(_, block)| block.clone()));
            let parts: Vec<Value> =
                expanded.unknown.iter().map(|(_, blocks)| blocks.clone()).chain([written]).collect();
            let term = parts.iter().all(Value::is_determined).then(|| Term::call("concat", parts));
            return Some(Value::unknown(nested.ty()).with_origin(unknown.first_origin()).with_term(term));
        }
        // Where blocks stand in for an attribute, Terraform plans one block with all that it sets unknown.
        for (block, unknown) in &expanded.unknown {
            let blank = nested.block.empty_value().map_members(|step, value| match step.name() {
                Some(name) if block.body.sets(name) => Value::unknown(value.ty()).with_origin(unknown.first_origin()),
                _ => value.clone(),
            });
            let blank = unknown.term().map_or(blank.clone(), |term| blank.named(term));
            let content = unknown.term().into_iter().flat_map(Term::operands);
            let secret = content.fold(Marks::NONE, |all, part| all | part.deep_marks()).only(Marks::SENSITIVE);
            expanded.blocks.push((Str::default(), blank.with_marks(secret)));
        }
        let most = if nested.nesting.is_single() { 1 } else { nested.max_items };
        if let Some(extra) = expanded.bound.get(most).filter(|_| most > 0) {
            let summary = if nested.nesting.is_single() {
                format!("Duplicate {name} block")
            } else {
                format!("Too many {name} blocks")
            };
            let detail = format!("There are {}, and at most {most} can stand here.", expanded.bound.len());
            self.evaluator.diagnostics.push(Diagnostic::error(summary, detail).at(&extra.body.start).of_kind(Rejected));
        } else if expanded.bound.len() < nested.min_items {
            let summary = if nested.nesting.is_single() {
                format!("Missing {name} block")
            } else {
                format!("Insufficient {name} blocks")
            };
            self.evaluator.diagnostics.push(
                Diagnostic::error(summary, format!("At least {} must stand here.", nested.min_items))
                    .at(&body.start)
                    .of_kind(Rejected),
            );
        }
        (!expanded.blocks.is_empty()).then(|| nested.collect(expanded.blocks).with_marks(expanded.marks))
    }

    /// The blocks of a `dynamic` block over a symbol.
    fn symbolic_blocks(&mut self, block: &BoundBlock, dynamic: &Dynamic, collection: &Value) -> Option<Term> {
        let is_list = block.nested.nesting != Nesting::Set;
        let entries = self.evaluator.over_entries(collection, is_list, |evaluator, Entry { when, key, value }| {
            let (before, item) = (evaluator.diagnostics.len(), Value::object([("key", key), ("value", value)]));
            let object = evaluator.with_binding(&dynamic.iterator, item, |evaluator| {
                simulate_syntax::stack::with_room(|| Decoder { evaluator, objections: Vec::new() }.object(&block.body))
            });
            let object = block.nested.block.mark_sensitive(&object);
            let has_failed = has_errors(&evaluator.diagnostics[before..]);
            let value = if has_failed { object.named(&Term::answer("an error", [])) } else { object };
            Some(Entry { when, key: Value::NULL, value })
        })?;
        Some(Term::entries(false, entries))
    }

    fn expand<'f>(&mut self, block: &'f BoundBlock, dynamic: &Dynamic, expanded: &mut Expanded<'f>) {
        let collection = self.evaluator.try_evaluate(&dynamic.for_each).unwrap_or_else(Value::dynamic).hiding_order();
        if collection.is_null() || collection.ty().is_primitive() {
            let detail =
                format!("for_each is {}, and must be a collection. For no block, give [].", brief(&collection));
            return self
                .evaluator
                .diagnostics
                .push(Diagnostic::error("Invalid dynamic for_each value", detail).at(&dynamic.for_each.span));
        }
        if !collection.is_known() {
            block.body.report_all_errors(&mut self.evaluator.diagnostics);
            let term = self.symbolic_blocks(block, dynamic, &collection);
            return expanded.unknown.push((block, collection.with_term(term)));
        }
        if !self.evaluator.may_generate(collection.length_range().0, &dynamic.for_each.span) {
            return;
        }
        expanded.marks |= collection.marks().only(Marks::ADDED);
        for (key, value) in iterate(&collection) {
            // Terraform drops the iterator's marks, and so prints a secret that an inner block takes from it.
            let item = Value::object([("key", key), ("value", value.clone())]).with_marks(collection.marks());
            let objections = &mut self.objections;
            let (label, object) = self.evaluator.with_binding(&dynamic.iterator, item, |evaluator| {
                let label =
                    dynamic.label.as_ref().and_then(|label| convert(&evaluator.evaluate(label), &Type::String).ok());
                let mut inner = Decoder { evaluator, objections: Vec::new() };
                let object = simulate_syntax::stack::with_room(|| inner.object(&block.body));
                objections.append(&mut inner.objections);
                (label.and_then(|label| label.as_shared_str().cloned()).unwrap_or_default(), object)
            });
            // Terraform marks the arguments that the content sets, but neither the block nor the blocks inside it.
            let object = match collection.marks().only(Marks::SENSITIVE | Marks::EPHEMERAL) {
                Marks::NONE => object,
                secret => {
                    object.map_members(|step, value| match step.name().and_then(|name| block.body.argument(name)) {
                        Some(_) => value.clone().with_marks(secret),
                        None => value.clone(),
                    })
                }
            };
            expanded.blocks.push((label, object.with_marks(collection.marks().only(Marks::MOCKED | Marks::REASKED))));
            expanded.bound.push(block);
        }
    }
}

/// The attribute's type, with all that need not be set marked optional.
fn constraint(attribute: &Attribute) -> Type {
    let Some(nested) = &attribute.nested else { return attribute.ty.clone() };
    let inner = &nested.block.attributes;
    let optional = inner.iter().filter(|(_, attribute)| !attribute.required).map(|(name, _)| name.clone());
    nested.nesting.wrap(Type::object_with_optional(
        inner.iter().map(|(name, a)| (name.clone(), constraint(a))),
        optional.collect(),
    ))
}

fn type_hint(argument: &Argument, given: &Value, wanted: &Type) -> String {
    let is_sequence = |ty: &Type| matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_));
    let bare = |text: &str| text.strip_prefix("\"${").and_then(|t| t.strip_suffix("}\"")).unwrap_or(text).to_string();
    let text = argument.value.span.text();
    match (argument.value.elements(), given.elements()) {
        (Some([only]), [inner]) if is_sequence(wanted) && is_sequence(&inner.ty()) => {
            format!(
                " Since Terraform 0.12 a list needs no brackets around it: write {} = {}.",
                argument.name,
                bare(only.span.text())
            )
        }
        _ if wanted.is_primitive() && is_sequence(&given.ty()) => {
            " It takes a single value. Pick one element, or make an instance for each with for_each.".into()
        }
        _ if is_sequence(wanted) && given.ty().is_primitive() && argument.value.reference().is_some() => {
            format!(" For a list of one, write [{text}].")
        }
        _ => String::new(),
    }
}
