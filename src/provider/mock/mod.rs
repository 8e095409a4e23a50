//! Making up what only a real provider could tell, in the same way every time. Knows no particular provider.

mod complete;
mod draft;
#[cfg(test)]
mod scenarios;
mod seed;
mod table;
#[cfg(test)]
pub mod tests;
mod words;

pub use draft::Draft;
pub use seed::{ALPHANUMERIC, DIGITS, LOWER, Seed, UPPER};
pub use table::{Filler, Table};
pub use words::Word;
