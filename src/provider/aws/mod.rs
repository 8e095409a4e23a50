//! What is known of AWS beyond its pack.

pub mod account;
pub mod arn;
