//! What Terraform would do with a configuration, and why: offline, with no `init` and no provider binary.
//!
#![doc = include_str!("../docs/library.md")]
// Much of each module serves only the command line. The default build still finds code that nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod addr;
#[cfg(feature = "cli")]
mod cli;
mod config;
mod diag;
#[cfg(feature = "cli")]
mod earlier;
mod eval;
mod explain;
mod foresight;
mod graph;
mod host;
#[cfg(feature = "get")]
mod install;
mod origin;
mod parallel;
mod plan;
#[cfg(feature = "playground")]
mod playground;
mod project;
mod provider;
mod render;
mod schema;
mod stack;
mod state;
mod syntax;
// Public only so that the tests can solve the lessons. It may change in any release.
#[doc(hidden)]
pub mod teach;
#[cfg(feature = "cli")]
mod testing;
mod version;
mod words;

#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use config::VariableFlag;
pub use diag::{Diagnostic, Position, Report, Severity, Span};
pub use host::{DirectoryEntry, Host, MemoryHost, SystemHost};
pub use plan::{Action, Applied, Change, Plan, PlanOptions};
#[cfg(feature = "playground")]
pub use playground::answer_playground;
pub use project::{LoadOptions, Project};
pub use simulate_value::Value;
pub use state::State;

/// The release of Terraform whose answers simulate gives.
pub const TERRAFORM_VERSION: &str = "1.15.5";
