//! Planning with symbols: values that Terraform knows and simulate does not. `docs/symbols.md` has the rules.

mod asking;
mod binding;
mod difference;
mod documents;
mod doubt;
mod excuse;
mod files;
mod instances;
mod missing_module;
mod mock_data;
mod premises;
mod types;

pub use binding::{bind, could_be};
pub use difference::is_same_with_type;
pub use files::files_read;
pub use instances::gather_symbolic;
pub use premises::ChangedPremise;
