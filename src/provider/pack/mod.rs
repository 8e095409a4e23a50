//! Packs: what was learned from a provider's binary, as data.

mod checks;
mod facts;
mod file;
mod record;
mod select;

pub use facts::{BlockFacts, Difference, Direction, Effect, Facts, Rewrite, Sdk, TypeFacts};
pub use file::Pack;
pub use select::select;
