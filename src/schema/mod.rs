//! Block schemas, and decoding a body with one.

mod block;

pub use block::{Attribute, Block, NestedBlock, NestedType, Nesting, Schema};
