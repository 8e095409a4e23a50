//! What Terraform would do with a configuration, and why: offline, with no `init` and no provider binary.

mod addr;
mod diag;
mod eval;
mod host;
mod origin;
mod provider;
mod schema;
mod stack;
mod syntax;
mod version;
