//! Plans, state and diagnostics as text or JSON. Nothing here prints.

mod change;
mod conditions;
mod diagnostic;
mod diff;
mod guesses;
mod json;
mod plan;
mod state;
mod style;
mod tally;

pub use diagnostic::diagnostic_text;
pub use json::{
    diagnostic_event, diagnostic_json, info_event, outputs_json, plan_events, plan_json, state_json, validate_json,
    version_event,
};
pub use plan::plan_text;
pub use state::{object_text, outputs_text};
pub use style::{Style, without_colour};
