//! Terraform's built-in functions.
//!
//! Each is declared once, as static data: see [`Function`]. Files, the clock and templates reach a function through a
//! [`CallContext`], so this crate does no I/O and knows no syntax.

mod call;
mod context;
mod conversion;
mod function;
mod limits;

use std::sync::OnceLock;

pub use call::{Call, CallError};
pub use context::{CallContext, LazyArguments, Phase};
pub use function::{Function, Parameter, Returns};

/// Each family's title and functions.
pub static FAMILIES: &[(&str, &[Function])] = &[("Conversion", conversion::FUNCTIONS)];

/// The function called `name`, which has no `core::` before it. Terraform offers `type` in its console only.
pub fn lookup(name: &str) -> Option<&'static Function> {
    let position = by_name().binary_search_by_key(&name, |function| function.name).ok()?;
    Some(by_name()[position])
}

/// Every function, by name.
pub fn functions() -> impl Iterator<Item = &'static Function> {
    by_name().iter().copied()
}

fn by_name() -> &'static [&'static Function] {
    static SORTED: OnceLock<Vec<&Function>> = OnceLock::new();
    SORTED.get_or_init(|| {
        let mut all: Vec<&Function> = FAMILIES.iter().flat_map(|(_, functions)| *functions).collect();
        all.sort_unstable_by_key(|function| function.name);
        all
    })
}
