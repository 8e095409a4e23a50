//! A provider that plans from its pack, with hand-written rules for what a pack cannot hold.

mod rules;

pub use rules::Rules;
