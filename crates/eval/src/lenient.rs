//! Errors under `-partial`: an expression that fails on a guess is left out, since Terraform would have other values.

use simulate_syntax::diag::{Severity, Span};
use simulate_syntax::{Call, Expr};
use simulate_value::{Marks, Term, Value};

use super::Evaluator;
use crate::origin::Cause;

impl<'a> Evaluator<'a> {
    #[must_use]
    pub fn lenient_if(self, is_lenient: bool) -> Evaluator<'a> {
        Evaluator { is_lenient, ..self }
    }

    /// Evaluates parts that do not rest on each other. If some fail, a guess in the others is no excuse.
    pub(super) fn apart<P, T>(&mut self, parts: &[P], mut evaluate: impl FnMut(&mut Self, &P) -> T) -> Vec<T> {
        let (outer, start) = (self.has_met_guess, self.diagnostics.len());
        let (mut in_any, mut in_failed) = (outer, outer);
        let one = |part| {
            let before = self.diagnostics.len();
            self.has_met_guess = outer;
            let result = evaluate(self, part);
            in_any |= self.has_met_guess;
            in_failed |= self.has_met_guess && self.diagnostics.len() > before;
            result
        };
        let results = parts.iter().map(one).collect();
        self.has_met_guess =
            if self.diagnostics.len() > start && self.failed_since(start) { in_failed } else { in_any };
        results
    }

    /// Makes warnings of the errors from position `first` on, and gives an unknown that stands for `expr`.
    pub(super) fn leave_out(&mut self, expr: &Expr, first: usize) -> Value {
        for diagnostic in &mut self.diagnostics[first..] {
            diagnostic.severity = Severity::Warning;
            diagnostic.add_paragraph(
                "This may not fail with your account's data and your build's files, so -partial takes it as unknown.",
            );
        }
        let name = format!("the expression at {}", expr.span);
        let value = Value::dynamic().with_term(self.term_of_failed(expr, &name));
        self.caused(value, || Cause::LeftOut { span: expr.span.clone(), name })
    }

    /// A provider's function is pure, so one that simulate lacks gives a symbol of its arguments.
    pub(super) fn call_not_run(&mut self, call: &Call, span: &Span) -> Value {
        let Some(arguments) = call.arguments.iter().map(|one| self.checked(one)).collect::<Option<Vec<_>>>() else {
            return Value::dynamic();
        };
        let (name, arguments) = (format!("{}()", call.name), Value::tuple(arguments));
        let result = Value::dynamic().with_marks(arguments.deep_marks());
        self.runtime.functions_not_run.borrow_mut().insert(name.as_str().into());
        if !arguments.is_determined() {
            return self.derived(result, span, &[&arguments]);
        }
        // The real one might fail, so `try` and `can` cannot decide.
        self.symbols_named += 1;
        let term = Term::answer(&*name, [name.as_str().into(), call.expands.into(), arguments]);
        self.caused(result.with_term(Some(term)), || Cause::LeftOut { span: span.clone(), name })
    }

    /// An expression that gives no value is the same as another with the same code that reads the same values.
    fn term_of_failed(&mut self, expr: &Expr, name: &str) -> Option<Term> {
        let tracer = self.tracer.take();
        let mut question = vec![Value::from(code_of(&expr.span)).with_marks(Marks::HIDDEN)];
        for reference in expr.references() {
            // Its last steps may be what fails.
            let start = reference.reference().and_then(|name| self.scope.resolve(name, &reference.span).ok());
            let (value, errors) = self.aside(reference);
            question.extend(if errors.is_empty() { Some(value) } else { start.map(|(value, _)| value) });
        }
        self.tracer = tracer;
        question.iter().all(Value::is_determined).then(|| Term::answer(name, question))
    }
}

/// Source text, with no trace of how it is laid out.
pub fn code_of(span: &Span) -> String {
    span.text().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A file that is only hashed is as a rule an archive that a build makes.
pub(super) fn hashes_a_file(function: &str) -> bool {
    function.starts_with("file") && (function.contains("sha") || function.ends_with("md5"))
}
