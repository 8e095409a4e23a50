//! Packs: what was learned from a provider's binary, as data.

mod checks;
mod facts;
mod file;
mod flaw;
mod record;
mod select;
#[cfg(all(test, feature = "learn"))]
mod tests;
mod validate;

#[cfg(feature = "learn")]
pub use checks::{Bounds, Check, Constraint, Demand, Message, Relation, Rule};
pub use facts::{BlockFacts, Difference, Direction, Effect, Facts, Rewrite, Sdk, TypeFacts};
pub use file::Pack;
#[cfg(feature = "learn")]
pub use flaw::Flaw;
pub use select::select;
#[cfg(feature = "cli")]
pub use select::{Available, available};
#[cfg(feature = "learn")]
pub use select::{project_folder, user_folder};
pub use validate::validate;
