//! Naming the results of operations on symbols, so that the same operation gives the same symbol in any walk.

use simulate_stdlib::Function;
use simulate_syntax::Expr;
use simulate_syntax::diag::Span;
use simulate_value::symbol::{Operator, StandIns};
use simulate_value::{Kind, Marks, Term, Type, Value};

use super::Evaluator;

/// They give one of the values that they were given, or a member of it.
const SELECTING: [&str; 7] = ["element", "ephemeralasnull", "lookup", "nonsensitive", "one", "sensitive", "tostring"];

impl Evaluator<'_> {
    /// Names the unknowns in `result` after the operation that made it, if Terraform knows all the operands.
    pub(super) fn named(&mut self, result: Value, operator: impl FnOnce() -> Operator, operands: &[&Value]) -> Value {
        if result.is_determined() || !are_symbolic(operands.iter().copied()) {
            return result;
        }
        self.symbols_named += 1;
        result.named(&Term::new(operator(), operands.iter().copied().cloned().collect()))
    }

    pub(super) fn named_call(&mut self, result: Value, name: &str, operands: &[&Value]) -> Value {
        self.named(result, || Operator::Call(name.into()), operands)
    }

    /// The result of a function of which some argument holds a symbol. `call` calls it with other arguments.
    pub(super) fn symbolic_call(
        &mut self,
        function: &Function,
        result: Value,
        arguments: &[Value],
        call: impl FnOnce(&[Value]) -> Option<Value>,
    ) -> Value {
        let name = function.name;
        // A template has been rendered with its symbols, and `bcrypt` differs each time.
        let is_rendered = name.starts_with("template") && arguments.iter().all(Value::is_known);
        if result.is_wholly_known() || is_rendered || name == "bcrypt" {
            return result;
        }
        let marks = result.marks();
        if let Some(found) = (name == "lookup").then(|| looked_up(arguments)).flatten() {
            return found.with_marks(marks);
        }
        if let Some(text) = are_symbolic(arguments.iter()).then(|| through_text(name, arguments, call)).flatten() {
            return text.with_marks(marks);
        }
        let converts = name == "tostring" && arguments.iter().any(|argument| argument.ty() != Type::String);
        if result.is_known() || (SELECTING.contains(&name) && result.term().is_some() && !converts) {
            return self.named_call(result, name, &Vec::from_iter(arguments));
        }
        // These tell how their result is made up, even while a member waits for apply.
        let is_structural = matches!(name, "concat" | "keys" | "merge" | "toset" | "values")
            && arguments.iter().all(|argument| argument.is_known() || argument.term().is_some());
        let operands = match (name, arguments) {
            ("length" | "keys", [collection]) => vec![without_values(collection)],
            _ => arguments.to_vec(),
        };
        self.symbols_named += 1;
        let term = (is_structural || are_symbolic(operands.iter())).then(|| Term::call(name, operands));
        result.with_term(term)
    }

    /// The unknown `result` of `try` or `can`, whose first argument that did not fail is `attempt`. If the real values
    /// could make it fail, `fallbacks` has the arguments after it.
    pub(super) fn symbolic_attempt(
        &mut self,
        function: &Function,
        result: Value,
        attempt: &Value,
        fallbacks: Option<&[Expr]>,
    ) -> Value {
        match (function.name, fallbacks) {
            (_, _) if !attempt.is_determined() => result,
            ("can", None) => Value::from(true).with_marks(result.marks()),
            ("try", None | Some([])) => attempt.clone(),
            (name, fallbacks) => {
                let tracer = self.tracer.take();
                let fallbacks: Vec<Value> =
                    fallbacks.unwrap_or_default().iter().map(|expr| self.or_failure(expr)).collect();
                self.tracer = tracer;
                self.named_call(result, name, &[attempt].into_iter().chain(&fallbacks).collect::<Vec<_>>())
            }
        }
    }

    /// An unknown member of `container`. `member` is what its type tells.
    pub(super) fn symbolic_member(&mut self, member: Value, container: &Value, key: &Value, span: &Span) -> Value {
        if let Some(found) = container.symbolic_member(key) {
            self.symbols_named += 1;
            let origin = member.first_origin();
            // If the member is missing after all, `try` or `can` has a result that does not wait for apply.
            return found.map_unknowns(&mut |unknown| match self.is_tentative && !unknown.is_symbol() {
                true => self.derived(unknown.clone().with_origin(None), span, &[unknown, container]),
                false => unknown.clone().with_origin(unknown.first_origin().or(origin)),
            });
        }
        // What an open object does not list is the same whatever its listed attributes are.
        match container.open_rest().and_then(|rest| rest.term.clone()).filter(|_| key.is_known()) {
            Some(rest) => self.named(member, || Operator::Member, &[&Value::symbol(Type::Dynamic, rest), key]),
            None => self.named(member, || Operator::Member, &[container, key]),
        }
    }
}

fn are_symbolic<'v>(mut values: impl Iterator<Item = &'v Value> + Clone) -> bool {
    values.clone().any(Value::has_symbols) && values.all(Value::is_determined)
}

/// Stands for an operand whose evaluation fails. That may not matter, as in a branch that is not taken.
pub(super) fn failure() -> Value {
    Value::symbol(Type::Dynamic, Term::answer("an error", []))
}

/// How many members a collection has, and under which keys, does not depend on their values.
fn without_values(collection: &Value) -> Value {
    let keyed = collection.term().filter(|term| matches!(term.operator(), Operator::Entries { .. }));
    let Some(term) = keyed else { return collection.clone() };
    let blank = |(position, operand): (usize, &Value)| if position % 3 == 2 { Value::NULL } else { operand.clone() };
    let operands = term.operands().iter().enumerate().map(blank).collect();
    collection.clone().with_term(Some(Term::new(term.operator().clone(), operands)))
}

/// `lookup` gives up on a map with any unknown member, though Terraform would have none.
fn looked_up(arguments: &[Value]) -> Option<Value> {
    let [map, key, default @ ..] = arguments else { return None };
    if !map.is_known() || !map.is_determined() {
        return None;
    }
    let found = map.get(key.as_str()?).or(default.first().filter(|_| map.open_rest().is_none()))?;
    simulate_value::convert(found, map.ty().element().unwrap_or(&Type::Dynamic)).ok()
}

/// The result of a function that only copies the symbols among its arguments into text, or out of it.
fn through_text(name: &str, arguments: &[Value], call: impl FnOnce(&[Value]) -> Option<Value>) -> Option<Value> {
    let mut arguments = arguments.to_vec();
    match (name, arguments.first()?) {
        ("jsonencode", first) if first.is_known() && !holds_unordered(first) => {}
        ("jsondecode", first) if first.pieces().len() > 1 => {}
        ("join", _) if arguments.iter().all(|list| !(matches!(list.kind(), Kind::Set(_)) && list.has_symbols())) => {}
        ("format", first) => arguments[0] = plain_format(first.as_str()?)?.into(),
        _ => return None,
    }
    let mut stand_ins = StandIns::default();
    let as_text = |symbol: &Value| match name {
        "jsonencode" => symbol.clone(),
        _ => simulate_value::convert(symbol, &Type::String).unwrap_or_else(|_| symbol.clone()),
    };
    for argument in &mut arguments {
        *argument = stand_ins.replace(&argument.map_symbols(&mut |symbol| as_text(symbol)), &Type::Dynamic);
    }
    let result = stand_ins.restore(&call(&arguments)?.without_marks_deep(Marks::ALL));
    Some(result.map_unknowns(&mut |unknown| unknown.clone().with_origin(None)))
}

fn holds_unordered(value: &Value) -> bool {
    value.is_unordered() || (value.has_symbols() && value.members().any(|(_, member)| holds_unordered(member)))
}

/// The same format with verbs that take text, if none of its verbs would change what it is given.
fn plain_format(format: &str) -> Option<String> {
    let mut verbs = format.split("%%").flat_map(|part| part.split('%').skip(1));
    let plain = || format.split("%%").map(|part| part.replace("%d", "%v")).collect::<Vec<_>>().join("%%");
    verbs.all(|verb| verb.starts_with(['s', 'v', 'd'])).then(plain)
}
