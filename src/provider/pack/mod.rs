//! Packs: what was learned from a provider's binary, as data.

mod checks;
mod facts;
mod file;
mod flaw;
mod record;
mod select;
mod validate;

#[cfg(feature = "learn")]
pub use checks::{Bounds, Check, Constraint, Demand, Message, Relation, Rule};
pub use facts::{BlockFacts, Difference, Direction, Effect, Facts, Rewrite, Sdk, TypeFacts};
pub use file::Pack;
#[cfg(feature = "learn")]
pub use flaw::Flaw;
pub use select::select;
pub use validate::validate;
