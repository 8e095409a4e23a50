//! What Terraform would do with a configuration, and why: offline, with no `init` and no provider binary.

mod addr;
mod host;
mod provider;
mod schema;
mod version;
