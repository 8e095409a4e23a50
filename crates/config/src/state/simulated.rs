//! What state that a mock apply made holds beyond Terraform's format.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use simulate_value::{Path, Str, Value};

use super::ProviderAddress;

/// How far a stored object's values can be trusted. For a real object it is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Simulated {
    /// Whether a mock apply made the object and kept each symbol. If not, a symbol may well equal what is stored.
    pub keeps_symbols: bool,
    /// The attributes that hold symbols, which JSON cannot.
    pub symbols: Vec<(Str, Value)>,
    /// What rests on mock data.
    pub mocked_paths: Vec<Path>,
    /// What the mock apply made up.
    pub invented_paths: Vec<Path>,
    /// The attributes that take any type, and in whose type a symbol has a say, each with a digest of what does.
    pub unsure_types: BTreeMap<Str, u128>,
    /// The symbol that decides whether this instance exists, or which ones it stands for.
    pub presence: Option<Value>,
    /// Whether mock data decided that it exists.
    pub is_key_mocked: bool,
}

/// What the earlier side of `-from` rests on, beyond its objects. It is never written to a file.
#[derive(Clone, Debug, Default)]
pub struct Premises {
    /// The backend, and each block that could not be planned, by its address: a module that is not installed, or
    /// something that fails. Each has what it is given.
    pub blocks: BTreeMap<String, Value>,
    /// The settings that say which account or server each provider configuration reaches.
    pub providers: FxHashMap<ProviderAddress, Value>,
    /// The mock data that was given, by the digest of its question.
    pub answers: FxHashMap<u128, Value>,
    /// Which of those questions each argument of a block leads to.
    pub sources: FxHashMap<(String, Str), BTreeSet<u128>>,
    /// As [`Simulated::unsure_types`], for the root module's outputs.
    pub output_types: BTreeMap<Str, u128>,
    /// Whether it has read a value that simulate lacks.
    pub lacks_values: bool,
}
