//! Evaluates expressions against a [`Scope`]. It knows no modules or resources.
//!
//! Evaluation goes on after an error: the broken part becomes an unknown, so one run reports independent mistakes.

mod access;
pub mod addr;
mod call;
mod collection;
mod conditional;
pub mod dialect;
pub mod host;
mod invariants;
mod lenient;
mod operator;
pub mod origin;
mod result_cache;
mod runtime;
pub mod schema;
mod search;
mod symbolic_loop;
mod symbols;
mod template;
#[cfg(test)]
mod tests;
mod type_constraint;

pub use collection::iterate;
pub use lenient::code_of;
pub use runtime::Runtime;
use simulate_stdlib::Function;
use simulate_syntax::diag::{Diagnostic, Span, has_errors};
use simulate_syntax::{Expr, ExprKind, Reference, Step};
use simulate_value::{ConvertError, Str, Type, Value, convert};
pub use template::brief;
pub use type_constraint::TypeConstraint;

use crate::origin::{Cause, Derivation};

/// The most levels of nesting in one value.
const DEEPEST_VALUE: usize = 1000;
/// The most values in one value, counting shared ones each time.
const HEAVIEST_VALUE: usize = 20_000_000;
/// The most work in one block or expression. An operation is one step, and what takes memory is more.
const MOST_STEPS: usize = 50_000_000;
const STEPS_IN_A_VALUE: usize = 5;
const BYTES_IN_A_STEP: usize = 3;
/// A loop gives up after this many errors.
const MOST_LOOP_ERRORS: usize = 1000;
/// The most parts of a type, counted likewise. The largest of a provider has about a tenth of this.
const LARGEST_TYPE: usize = 1_000_000;

/// What the names in an expression mean.
pub trait Scope {
    /// The value that a reference starts with, and how many of its steps that took.
    fn resolve(&self, reference: &Reference, span: &Span) -> Result<(Value, usize), Diagnostic>;

    /// A function named `provider::<provider>::<name>`.
    fn provider_function(&self, provider: &str, name: &str) -> Result<&'static Function, Diagnostic> {
        let detail = format!("provider::{provider}::{name} cannot be called here.");
        Err(Diagnostic::error("Unknown provider function", detail))
    }

    /// How many of the instances around the expression have a symbol for a key. Each is like a loop over a symbol.
    fn symbolic_instances(&self) -> usize {
        0
    }

    /// A function that Terraform does not have.
    fn extra_function(&self, _name: &str) -> Option<&'static Function> {
        None
    }

    /// Whether [`Scope::call`] answers for this function, ahead of any that is built in.
    fn defines(&self, _function: &str) -> bool {
        false
    }

    fn call(&self, function: &str, _arguments: &[Value], span: &Span) -> Result<Value, Diagnostic> {
        Err(Diagnostic::error("Call to unknown function", format!("There is no function {function:?}.")).at(span))
    }

    /// False in a template that did not come from a file.
    fn has_files(&self) -> bool {
        true
    }

    /// False where only literal values may stand.
    fn has_functions(&self) -> bool {
        true
    }
}

/// Watches an evaluation. Calls nest as the expressions do.
pub trait Tracer {
    /// `errors` are those that arose in `expr`, even if something around it goes on to drop them.
    fn evaluated(&self, expr: &Expr, value: &Value, errors: &[Diagnostic]);

    /// A conditional whose result counts has chosen a branch.
    fn chose(&self, _conditional: &Span, _choice: bool) {}

    /// If not, errors that will be swallowed are given no hints.
    fn reads_errors(&self) -> bool {
        true
    }

    /// Whether it also sees a loop's body for members that stand for those of a symbol.
    fn follows_possible_entries(&self) -> bool {
        false
    }

    /// What the evaluation goes on with in place of an expression's value.
    fn refine(&self, value: Value) -> Value {
        value
    }

    fn noted(&self, _event: Event) {}
}

/// What happens on the way to an expression's value.
pub enum Event<'e> {
    /// Its evaluation begins.
    Start(&'e Expr),
    /// An attribute, index or splat is about to be applied to a value.
    Step(&'e Step, &'e Value),
    /// An iteration of a `for` begins, with these names bound.
    Item(&'e [(Str, Value)]),
    /// The value of this operand was converted to that one.
    Conversion(&'e Expr, &'e Value),
    /// The results of a conditional have this type in common.
    Unification(&'e Type),
    Call(&'static Function),
}

pub struct Evaluator<'a> {
    runtime: &'a Runtime,
    scope: &'a dyn Scope,
    tracer: Option<&'a dyn Tracer>,
    /// Names bound by `for` expressions and `dynamic` blocks, innermost last.
    bindings: Vec<(Str, Value)>,
    pub diagnostics: Vec<Diagnostic>,
    /// Errors that nothing may swallow, kept apart until the evaluation ends.
    refusals: Vec<Diagnostic>,
    /// Whether errors are likely to be swallowed, so that a costly hint would be wasted.
    is_tentative: bool,
    steps_taken: usize,
    /// Whether this is a branch that is evaluated only for its type.
    is_untaken: bool,
    /// Whether an expression that fails on a guess is left out instead.
    is_lenient: bool,
    /// Whether the expression has read mock data, or missed a file that a build would make.
    has_met_guess: bool,
    /// How many operations on symbols there have been. Any of them might fail with the real values.
    symbols_named: usize,
    /// How many loops over symbols the evaluation is in.
    symbolic_loops: usize,
    /// The greatest weight among the operands of the expression at hand.
    heaviest: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(runtime: &'a Runtime, scope: &'a dyn Scope) -> Evaluator<'a> {
        let (bindings, diagnostics, refusals) = Default::default();
        Evaluator {
            runtime,
            scope,
            tracer: None,
            bindings,
            diagnostics,
            refusals,
            is_tentative: false,
            is_untaken: false,
            is_lenient: false,
            has_met_guess: false,
            steps_taken: 0,
            symbols_named: 0,
            symbolic_loops: 0,
            heaviest: 0,
        }
    }

    #[must_use]
    pub fn traced(self, tracer: &'a dyn Tracer) -> Evaluator<'a> {
        Evaluator { tracer: Some(tracer), ..self }
    }

    /// Evaluates a whole expression, leaving its errors in `diagnostics`.
    pub fn evaluate(&mut self, expr: &Expr) -> Value {
        let before = self.diagnostics.len();
        self.has_met_guess = false;
        let mut value = self.value(expr);
        if self.is_lenient && self.has_met_guess && self.failed_since(before) {
            value = self.leave_out(expr, before);
        }
        self.diagnostics.append(&mut self.refusals);
        value
    }

    /// Like [`Evaluator::evaluate`], but `None` after an error.
    pub fn try_evaluate(&mut self, expr: &Expr) -> Option<Value> {
        let before = self.diagnostics.len();
        Some(self.evaluate(expr)).filter(|_| !self.failed_since(before))
    }

    pub fn with_binding<T>(&mut self, name: &Str, value: Value, work: impl FnOnce(&mut Self) -> T) -> T {
        self.bindings.push((name.clone(), value));
        let result = work(self);
        self.bindings.pop();
        result
    }

    /// Whether so many more blocks may be generated. If not, there is an error.
    pub fn may_generate(&mut self, blocks: usize, span: &Span) -> bool {
        const STEPS_IN_A_BLOCK: usize = 500;
        let is_allowed = self.spend(blocks.saturating_mul(STEPS_IN_A_BLOCK), span);
        self.diagnostics.append(&mut self.refusals);
        is_allowed
    }

    /// Whether the work so far is within the limit.
    fn spend(&mut self, steps: usize, span: &Span) -> bool {
        self.steps_taken = self.steps_taken.saturating_add(steps);
        if self.steps_taken > MOST_STEPS && self.refusals.is_empty() {
            self.report(Diagnostic::unsupported(format!("This takes over {MOST_STEPS} steps to evaluate.")).at(span));
        }
        self.steps_taken <= MOST_STEPS
    }

    fn value(&mut self, expr: &Expr) -> Value {
        let before = self.diagnostics.len();
        self.note(|| Event::Start(expr));
        let value = match &*expr.kind {
            ExprKind::Literal(value) => value.clone(),
            _ if !self.refusals.is_empty() => Value::dynamic(),
            _ => simulate_syntax::stack::with_room(|| self.shared(expr)),
        };
        let Some(tracer) = self.tracer else { return value };
        tracer.evaluated(expr, &value, &self.diagnostics[before..]);
        tracer.refine(value)
    }

    fn note<'e>(&self, event: impl FnOnce() -> Event<'e>) {
        if let Some(tracer) = self.tracer {
            tracer.noted(event());
        }
    }

    /// Converts `value`, which is that of `expr`.
    fn convert(&self, value: &Value, ty: &Type, expr: &Expr) -> Result<Value, ConvertError> {
        convert(value, ty).inspect(|converted| self.note(|| Event::Conversion(expr, converted)))
    }

    fn compound(&mut self, expr: &Expr) -> Value {
        let span = &expr.span;
        self.steps_taken = self.steps_taken.saturating_add(1);
        let value = match &*expr.kind {
            ExprKind::Literal(value) => value.clone(),
            ExprKind::Reference(reference) => self.reference(reference, span),
            ExprKind::Access(source, steps) => {
                let before = self.diagnostics.len();
                let source = self.value(source);
                self.steps_since(before, source, steps, span)
            }
            ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner) => self.value(inner),
            ExprKind::Tuple(elements) => Value::tuple(self.apart(elements, Self::value)),
            ExprKind::Object(entries) => self.object(entries, span),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::Conditional(condition, yes, no) => self.conditional(condition, yes, no, span),
            ExprKind::Call(call) => self.call(call, span),
            ExprKind::For(each) => self.for_expression(each, span),
            ExprKind::Template(parts) => self.template(parts, span),
            ExprKind::Join(results) => self.join(results, span),
            ExprKind::JsonString { text, .. } if !self.scope.has_functions() => Value::from(text.clone()),
            ExprKind::JsonString { template: Ok(template), .. } => self.value(template),
            ExprKind::JsonString { template: Err(errors), .. } => {
                self.diagnostics.extend(errors.iter().cloned());
                Value::dynamic()
            }
        };
        if matches!(*expr.kind, ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::Template(_)) {
            let members = value.elements().len() + value.entries().len();
            self.steps_taken = self.steps_taken.saturating_add((1 + members) * STEPS_IN_A_VALUE);
        }
        // A null, an unknown or an empty collection weighs nothing, however large its type has grown.
        let makes_types = matches!(*expr.kind, ExprKind::Conditional(..) | ExprKind::Call(_));
        if makes_types && value.weight() == 1 && parts_left(&value.ty(), LARGEST_TYPE).is_none() {
            return self.report(Diagnostic::unsupported(format!("This type has over {LARGEST_TYPE} parts.")).at(span));
        }
        if value.depth() > DEEPEST_VALUE || value.weight() > HEAVIEST_VALUE {
            let limit = format!("This value is nested over {DEEPEST_VALUE} deep, or has over {HEAVIEST_VALUE} parts.");
            return self.report(Diagnostic::unsupported(limit).at(span));
        }
        value
    }

    fn reference(&mut self, reference: &Reference, span: &Span) -> Value {
        let start = match self.bindings.iter().rev().find(|(name, _)| *name == reference.root) {
            Some((_, value)) => Ok((value.clone(), 0)),
            None => self.scope.resolve(reference, span),
        };
        match start {
            Ok((value, taken)) => self.steps(value, &reference.steps[taken..], span),
            Err(error) => self.report(error),
        }
    }

    /// The value, or `None` after an error.
    fn checked(&mut self, expr: &Expr) -> Option<Value> {
        let before = self.diagnostics.len();
        Some(self.value(expr)).filter(|_| !self.failed_since(before))
    }

    /// Evaluates something whose errors may not count, and hands them over instead of recording them.
    fn aside(&mut self, expr: &Expr) -> (Value, Vec<Diagnostic>) {
        let before = self.diagnostics.len();
        let value = self.value(expr);
        (value, self.diagnostics.split_off(before))
    }

    fn failed_since(&self, count: usize) -> bool {
        has_errors(&self.diagnostics[count..]) || !self.refusals.is_empty()
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Value {
        if diagnostic.is_unsupported { &mut self.refusals } else { &mut self.diagnostics }.push(diagnostic);
        Value::dynamic()
    }

    fn error(&mut self, span: &Span, summary: &str, detail: impl Into<String>) -> Value {
        self.report(Diagnostic::error(summary, detail).at(span))
    }

    /// Gives the new unknowns in `result` one origin.
    fn caused(&self, result: Value, cause: impl FnOnce() -> Cause) -> Value {
        match self.runtime.origins() {
            Some(origins) if result.lacks_origins() => {
                let origin = origins.add(cause());
                result.fill_origins(&mut |_| origin)
            }
            _ => result,
        }
    }

    /// Notes how `result` was made, if it is unknown.
    fn made(&self, result: Value, derivation: impl FnOnce() -> Derivation) -> Value {
        match self.runtime.origins() {
            Some(origins) => origins.made(result, derivation),
            None => result,
        }
    }

    pub fn derived(&self, result: Value, span: &Span, inputs: &[&Value]) -> Value {
        self.caused(result, || Cause::Derived { span: span.clone(), inputs: inputs.iter().copied().cloned().collect() })
    }
}

/// `allowed` less the parts of `ty`; `None` as soon as they are more.
fn parts_left(ty: &Type, allowed: usize) -> Option<usize> {
    let (left, count) =
        (allowed.checked_sub(1)?, |left, part| simulate_syntax::stack::with_room(|| parts_left(part, left)));
    match ty {
        Type::Tuple(elements) => elements.iter().try_fold(left, count),
        Type::Object(object) => object.attributes().iter().map(|(_, ty)| ty).try_fold(left, count),
        other => other.element().into_iter().try_fold(left, count),
    }
}

/// The scope of a place that takes only literal values.
struct NoScope;

impl Scope for NoScope {
    fn resolve(&self, _: &Reference, span: &Span) -> Result<(Value, usize), Diagnostic> {
        // Not naming it: in a variables file it may be a secret that lacks its quotes.
        let detail = "Only a literal value can stand here, so a name means nothing. Text needs quotes.";
        Err(Diagnostic::error("Variables not allowed", detail).at(span))
    }

    fn has_functions(&self) -> bool {
        false
    }
}

/// Evaluates an expression that may use neither references nor functions.
pub fn constant(expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
    if let Some(value) = expr.literal() {
        return Some(value.clone());
    }
    let runtime = Runtime::isolated();
    let mut evaluator = Evaluator::new(&runtime, &NoScope);
    let value = evaluator.try_evaluate(expr);
    diagnostics.append(&mut evaluator.diagnostics);
    value
}

/// Checks that static `steps` can be applied to `value`. `whole` is the span of the expression that they end.
pub fn follow_steps(value: Value, steps: &[Step], whole: &Span) -> Result<(), Diagnostic> {
    let runtime = Runtime::isolated();
    let mut evaluator = Evaluator::new(&runtime, &NoScope);
    evaluator.steps(value, steps, whole);
    evaluator.diagnostics.into_iter().next().map_or(Ok(()), Err)
}
