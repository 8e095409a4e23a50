//! The functions that providers offer, called as `provider::NAME::FUNCTION`.

mod aws;
mod local;
mod terraform;
mod time;

use simulate_stdlib::{Function, Parameter, Returns};
use simulate_value::Type;

use crate::addr::ProviderSource;

const STRING: Returns = Returns::Fixed(|| Type::String);

const fn string(name: &'static str) -> Parameter {
    Parameter::new(name, || Type::String)
}

/// Every function of a provider; `None` if simulate does not know which it has.
pub fn of_provider(source: &ProviderSource) -> Option<&'static [Function]> {
    match (&*source.namespace, &*source.name) {
        _ if source.is_built_in() => Some(terraform::FUNCTIONS),
        ("hashicorp", "aws") => Some(aws::FUNCTIONS),
        ("hashicorp", "local") => Some(local::FUNCTIONS),
        ("hashicorp", "time") => Some(time::FUNCTIONS),
        ("hashicorp", "cloudinit" | "null" | "random" | "tls") => Some(&[]),
        _ => None,
    }
}

pub fn lookup(source: &ProviderSource, name: &str) -> Option<&'static Function> {
    of_provider(source)?.iter().find(|function| function.name == name)
}
