//! Plans, state and diagnostics as text or JSON. Nothing here prints.

mod change;
mod conditions;
mod diagnostic;
mod diff;
mod explanation;
mod graph;
mod guesses;
mod json;
#[cfg(feature = "cli")]
pub mod lesson;
mod markdown;
mod plan;
#[cfg(feature = "cli")]
pub mod reference;
mod sarif;
mod state;
mod steps;
mod style;
mod tally;
#[cfg(feature = "cli")]
pub mod testing;
#[cfg(test)]
mod tests;

pub use diagnostic::diagnostic_text;
pub use explanation::why_text;
pub use graph::{graph_dot, graph_mermaid};
pub use json::{
    diagnostic_event, info_event, outputs_json, plan_events, plan_json, state_json, validate_json, version_event,
};
pub use markdown::plan_markdown;
pub use plan::{diff_text, plan_text};
pub use sarif::sarif;
pub use state::{object_text, outputs_text};
pub use steps::steps_text;
pub use style::{Ink, Style, visible, without_colour};
pub use tally::Tally;
