//! What the caller supplies to a function besides its arguments.

use std::io;
use std::path::{Path, PathBuf};

use simulate_value::{Type, Value};

use crate::CallError;

/// The stage of a run, which decides what impure functions may know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Validate,
    Plan,
    Apply,
}

/// The outside world. Relative paths start at the root module.
pub trait CallContext {
    fn phase(&self) -> Phase;

    /// Seconds since 1970.
    fn now(&self) -> i64;

    fn random_bytes(&self, bytes: &mut [u8]);

    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Fails if nothing is at `path`.
    fn is_directory(&self, path: &Path) -> io::Result<bool>;

    /// Each entry's name, and whether it is a directory.
    fn list_directory(&self, path: &Path) -> io::Result<Vec<(String, bool)>>;

    /// The absolute path of the root module.
    fn root_directory(&self) -> PathBuf;

    fn home_directory(&self) -> Option<PathBuf>;

    /// Parses and renders a template. `variables` is a known, unmarked map or object. Checks the variables' names,
    /// that none is missing, and the depth of recursion. `is_file` tells `templatefile` from `templatestring`.
    fn render_template(&self, name: &str, source: &str, variables: &Value, is_file: bool) -> Result<Value, CallError>;
}

/// Arguments that are still expressions.
pub trait LazyArguments {
    fn count(&self) -> usize;

    /// [`CallError::Failed`] is an ordinary error that `try` and `can` may swallow. Any other must be passed on.
    fn evaluate(&self, index: usize) -> Result<Value, CallError>;

    /// Like `evaluate`, but the argument's errors are the call's own, and come back as [`CallError::Reported`].
    fn require(&self, index: usize) -> Result<Value, CallError>;

    /// The argument read as a type constraint.
    fn type_constraint(&self, index: usize) -> Result<Type, CallError>;

    /// `value`, with the defaults of the optional attributes in that type constraint.
    fn fill_defaults(&self, _index: usize, value: Value) -> Result<Value, CallError> {
        Ok(value)
    }

    /// Whether the argument is written as a plain reference.
    fn is_reference(&self, index: usize) -> bool;
}
