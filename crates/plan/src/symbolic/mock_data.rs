//! Arguments and outputs that seem the same on both sides of `-from` only because mock data says so.

use std::collections::BTreeSet;

use simulate_config::Output;
use simulate_eval::schema::Nesting;
use simulate_syntax::Expr;
use simulate_value::{Marks, Str, Term, Type, Value};

use crate::graph::{Item, NodeId, ReferenceTarget};
use crate::resource::Instance;
use crate::walk::Walker;
use crate::walk_output::WalkOutput;

impl Instance<'_> {
    /// Records, on the earlier side, which questions each argument that rests on mock data leads to.
    pub fn note_mock_sources(&self, config: &Value, out: &mut WalkOutput) {
        if !self.walker.request.is_earlier_side {
            return;
        }
        for (name, _) in config.entries().iter().filter(|(_, value)| is_mocked(value)) {
            let questions = self.questions_behind(name, out);
            out.premises.sources.insert((self.address.block(), name.clone()), questions);
        }
    }

    /// `config`, with a symbol wherever it equals `before` but may come from other data.
    pub fn unsettled(&self, config: &Value, before: &Value, out: &mut WalkOutput) -> Value {
        let earlier = self.walker.earlier_premises().filter(|_| is_mocked(config) || is_mocked(before));
        let Some(earlier) = earlier else { return config.clone() };
        let block = self.walker.request.moved_from.get(&self.address).unwrap_or(&self.address).block();
        config.map_members(|step, value| {
            let name: Str = step.name().unwrap_or_default().into();
            let then = earlier.sources.get(&(block.clone(), name.clone())).filter(|_| is_mocked(value));
            let has_moved = then.is_some_and(|then| have_moved(then, &self.questions_behind(&name, out)));
            let old = before.get_or_null(&name);
            unsettle(&unsettle_symbols(value, old, has_moved), old, has_moved)
        })
    }

    /// The digests of the questions that mock data answered, upstream of an argument or a type of nested block.
    /// For a set of blocks, also how many literals spell their answers.
    fn questions_behind(&self, name: &Str, out: &mut WalkOutput) -> BTreeSet<u128> {
        if let Some(known) = out.questions_behind.get(&(self.node, name.clone())) {
            return known.clone();
        }
        let body = &self.binding.body;
        let mut expressions = Vec::from_iter(body.argument(name).map(|argument| &argument.value));
        for block in body.blocks.iter().filter(|block| block.name == *name) {
            expressions.extend(block.dynamic.iter().map(|dynamic| &dynamic.for_each).chain(block.body.expressions()));
        }
        let mut questions = self.walker.questions_behind(self.node, expressions.clone(), out);
        // A set has the marks of all its blocks, so only the code shows an answer that takes the place of its literal.
        if body.blocks.iter().any(|block| block.name == *name && block.nested.nesting == Nesting::Set) {
            let answers = Vec::from_iter(questions.iter().filter_map(|question| out.premises.answers.get(question)));
            let is_answer =
                |text: &str| answers.iter().flat_map(|it| it.entries()).any(|(_, it)| it.as_str() == Some(text));
            questions.insert(expressions.iter().map(|expr| count_texts(expr, &is_answer)).sum());
        }
        out.questions_behind.insert((self.node, name.clone()), questions.clone());
        questions
    }
}

impl Walker {
    /// The value of a root module's output, or a symbol if it is as before but may come from other data.
    pub(crate) fn unsettled_output(&self, node: NodeId, output: &Output, value: &Value, out: &mut WalkOutput) -> Value {
        if !is_mocked(value) || !(self.request.is_earlier_side || self.earlier_premises().is_some()) {
            return value.clone();
        }
        let (key, now) = (
            ("output".to_string(), output.name.clone()),
            self.questions_behind(node, Vec::from_iter(&output.value), out),
        );
        let Some(earlier) = self.earlier_premises() else {
            out.premises.sources.insert(key, now);
            return value.clone();
        };
        let is_guess = value.mock_marks().has(Marks::REASKED)
            || earlier.sources.get(&key).is_none_or(|then| have_moved(then, &now));
        let is_as_before = self.request.prior.outputs.get(&output.name).is_some_and(|before| before.is_same(value));
        if is_guess && is_as_before { real_value_of(value) } else { value.clone() }
    }

    fn questions_behind(&self, node: NodeId, expressions: Vec<&Expr>, out: &WalkOutput) -> BTreeSet<u128> {
        let named =
            expressions.into_iter().flat_map(Expr::references).flat_map(|reference| self.nodes_named(node, reference));
        let upstream = self.graph().upstream(named, |node| !out.mock_questions.contains_key(&node));
        upstream.iter().filter_map(|node| out.mock_questions.get(node)).flatten().copied().collect()
    }

    /// What an expression in the block of `own` refers to.
    fn nodes_named(&self, own: NodeId, expr: &Expr) -> Vec<NodeId> {
        let (graph, module) = (self.graph(), self.graph().node(own).module);
        let found = expr
            .reference()
            .and_then(|name| Some((name, ReferenceTarget::find(graph.module(module), name, &expr.span).ok()?)));
        let node = match found {
            Some((_, (ReferenceTarget::Variable(i), _))) => graph.id(module, Item::Variable(i)),
            Some((_, (ReferenceTarget::Local(i), _))) => graph.id(module, Item::Local(i)),
            Some((_, (ReferenceTarget::Resource(i), _))) => graph.id(module, Item::Resource(i)),
            Some((name, (ReferenceTarget::Call(i), taken))) => {
                match graph.named_output(module, i, &name.steps[taken..]) {
                    Some((output, _)) => graph.id(graph.config.modules[module].children[i], Item::Output(output)),
                    None => graph.id(module, Item::CallEnd(i)),
                }
            }
            Some((_, (ReferenceTarget::EachKey | ReferenceTarget::EachValue, _))) => {
                let references = graph
                    .repeat(own)
                    .and_then(|repeat| repeat.argument())
                    .into_iter()
                    .flat_map(|(_, source)| source.references());
                let outer = references.filter(|inner| inner.reference().is_some_and(|name| &*name.root != "each"));
                return outer.flat_map(|inner| self.nodes_named(own, inner)).collect();
            }
            _ => return Vec::new(),
        };
        vec![node]
    }
}

fn count_texts(expr: &Expr, is_counted: &dyn Fn(&str) -> bool) -> u128 {
    if let Some(text) = expr.plain_text() {
        return is_counted(text).into();
    }
    let mut count = 0;
    expr.for_each_child(&mut |child| count += simulate_syntax::stack::with_room(|| count_texts(child, is_counted)));
    count
}

fn have_moved(then: &BTreeSet<u128>, now: &BTreeSet<u128>) -> bool {
    !then.is_subset(now) && !now.is_subset(then)
}

/// `has_moved` if the argument now leads to another question than it did.
fn unsettle(new: &Value, old: &Value, has_moved: bool) -> Value {
    let is_mocked = new.marks().has(Marks::MOCKED);
    let is_guess =
        new.marks().has(Marks::REASKED) || (has_moved && is_mocked) || is_mocked != old.marks().has(Marks::MOCKED);
    let is_plain = new.ty().element().unwrap_or(&new.ty()).is_primitive();
    match new.ty() {
        _ if !(new.deep_marks() | old.deep_marks()).has(Marks::MOCKED) || !new.is_known() || new.is_null() => {
            new.clone()
        }
        _ if is_plain && is_guess && new.is_same(old) => real_value_of(new),
        Type::Set(_) if is_guess && super::could_be(new, old) && new.length_range() == old.length_range() => {
            real_value_of(new)
        }
        Type::Set(_) => new.clone(),
        _ => new.map_members(|step, member| {
            let old = old.member(step).unwrap_or(&Value::NULL).clone().with_marks(old.marks());
            let unsettled = unsettle(&member.clone().with_marks(new.marks()), &old, has_moved);
            if unsettled.has_symbols() { unsettled } else { member.clone() }
        }),
    }
}

/// The same for the symbols that `old` has too, and that are made from such data on either side.
fn unsettle_symbols(new: &Value, old: &Value, has_moved: bool) -> Value {
    if !new.has_symbols() || !(is_mocked(new) || is_mocked(old)) {
        return new.clone();
    }
    let sign = if has_moved { Marks::MOCKED } else { Marks::REASKED };
    let earlier = BTreeSet::from_iter(old.unknowns().iter().map(|(_, one)| (one.digest(), is_mocked(one))));
    new.map_symbols(&mut |one| {
        let [has_twin, has_look_alike] =
            [true, false].map(|same| earlier.contains(&(one.digest(), is_mocked(one) == same)));
        match if has_twin { one.mock_marks().has(sign) } else { has_look_alike } {
            true => real_value_of(one).with_origin(one.first_origin()),
            false => one.clone(),
        }
    })
}

fn is_mocked(value: &Value) -> bool {
    value.mock_marks().has(Marks::MOCKED)
}

fn real_value_of(value: &Value) -> Value {
    Value::symbol(value.ty(), Term::call("real_value_of", [value.clone()])).with_marks(value.deep_marks())
}
