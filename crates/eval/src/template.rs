//! String templates.

use simulate_syntax::Expr;
use simulate_syntax::diag::{Diagnostic, Span};
use simulate_value::{Marks, Type, Unknown, Value};

use super::Evaluator;
use crate::origin::Cause;

/// Terraform remembers no more of how an unknown string starts.
const LONGEST_PREFIX: usize = 128;
const BYTES_IN_A_SYMBOL: usize = 64;
const LONGEST_STRING: usize = 32 << 20;

/// A value for a message: itself if it is short, and otherwise its type and its start.
pub fn brief(value: &Value) -> String {
    const LONGEST: usize = 100;
    match value.ty() {
        Type::Dynamic => value.to_string(),
        ty if !value.is_known() && !value.is_symbol() => format!("an unknown {}", ty.friendly_name()),
        ty if value.weight() > 10 * LONGEST => format!("a large {}", ty.friendly_name()),
        _ => {
            let text = value.to_string();
            text.char_indices().nth(LONGEST).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn template(&mut self, parts: &[Expr], span: &Span) -> Value {
        let before = self.diagnostics.len();
        let values = self.apart(parts, Self::template_part);
        self.concatenate(values, span, !self.failed_since(before))
    }

    fn template_part(&mut self, part: &Expr) -> Value {
        let value = self.value(part);
        let detail = match self.convert(&value, &Type::String, part) {
            _ if value.is_null() => format!("{} is null, and a string cannot include a null.", part.span.text()),
            Ok(text) => return text,
            Err(_) if !value.is_known() => return value,
            Err(_) => format!("This is {}, and a string cannot include it. Use join or jsonencode.", brief(&value)),
        };
        self.error(&part.span, "Invalid template interpolation value", detail);
        Value::from("")
    }

    pub(super) fn join(&mut self, results: &Expr, span: &Span) -> Value {
        let results = self.value(results);
        let text = match results.is_known() && results.is_determined() {
            true => self.concatenate(results.elements().to_vec(), span, true),
            false => {
                let text = self.derived(Value::unknown(Type::String), span, &[&results]);
                self.named_call(text, "join", &[&"".into(), &results])
            }
        };
        // Terraform drops the marks of an unknown collection.
        if results.is_known() { text.with_marks(results.deep_marks()) } else { text }
    }

    fn concatenate(&mut self, parts: Vec<Value>, span: &Span, keeps_prefix: bool) -> Value {
        let length: usize =
            parts.iter().flat_map(Value::pieces).map(|piece| piece.as_str().map_or(BYTES_IN_A_SYMBOL, str::len)).sum();
        self.spend(length / super::BYTES_IN_A_STEP, span);
        if length > LONGEST_STRING {
            return self.report(
                Diagnostic::unsupported(format!("This string is over {} MB long.", LONGEST_STRING >> 20)).at(span),
            );
        }
        let marks = parts.iter().fold(Marks::NONE, |marks, part| marks | part.marks());
        let mut start = String::with_capacity(length);
        start.extend(parts.iter().map_while(Value::as_str));
        if parts.iter().all(Value::is_known) {
            return Value::from(start).with_marks(marks);
        }
        let prefix = if keeps_prefix { &start[..start.floor_char_boundary(LONGEST_PREFIX)] } else { "" };
        let term =
            parts.iter().all(Value::is_determined).then(|| Value::text_of(parts.clone()).term().cloned()).flatten();
        let unknown = Unknown { term, ..Unknown::not_null(Type::String).starting_with(prefix) }.into();
        self.caused(unknown, || Cause::Template { parts }).with_marks(marks)
    }
}
