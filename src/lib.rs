//! What Terraform would do with a configuration, and why: offline, with no `init` and no provider binary.

mod addr;
mod config;
mod diag;
mod eval;
mod host;
mod origin;
mod plan;
mod provider;
mod render;
mod schema;
mod stack;
mod state;
mod syntax;
mod version;

/// The release of Terraform whose answers simulate gives.
pub const TERRAFORM_VERSION: &str = "1.15.5";
