//! Teaching Terraform's language: step traces, the function reference, and lessons with exercises and quizzes.
//!
//! Everything here is a pure function of text, and gives plain data that `serde` can serialise. It reads no file and no
//! clock, and its only randomness is the seed that it is given, so it runs as WebAssembly.
//!
//! ```
//! use simulate::teach;
//!
//! let trace = teach::explain("length(names) + var.spare", r#"names = ["a", "b"]"#, r#"variable "spare" { default = "1" }"#);
//! assert_eq!(trace.value.as_deref(), Some("3"));
//! let spare = &trace.root.unwrap().steps[1];
//! assert_eq!(spare.notes[0].text, "Converted to number: 1.");
//! ```

mod input;
mod session;
mod trace;

pub(crate) use session::Session;
pub use trace::{Note, NoteKind, Problem, Range, Shown, Step, Trace};

/// Evaluates `expression` step by step.
///
/// `bindings` holds `name = expression` entries, one after the other; a name may be dotted, as in `var.cidr`. `module`
/// is the text of a `main.tf`, which is planned from nothing to give the scope. Either may be empty. Both the bindings
/// and the expression may call `unknown(TYPE)`.
pub fn explain(expression: &str, bindings: &str, module: &str) -> Trace {
    Session::in_memory(module, bindings).map_or_else(Trace::failed, |it| it.explain(expression, session::ITERATIONS))
}
