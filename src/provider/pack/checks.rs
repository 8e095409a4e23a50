//! What a provider's validation asks for, and the words in which it complains.
//!
//! These types are stored as they are declared: changing one needs a new format version.

use serde::{Deserialize, Serialize};
use simulate_value::Str;

/// A provider's summary line, with the placeholders below where it names the value or its place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Message(pub String);

/// One demand on a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub rule: Rule,
    pub message: Message,
}

/// All but `Items` apply to a primitive, or to each primitive in a collection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rule {
    OneOf {
        values: Vec<String>,
        ignore_case: bool,
    },
    Range(Bounds),
    Length(Bounds),
    /// The number of elements or blocks.
    Items(Bounds),
    /// A regular expression that must match.
    Pattern(String),
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// A demand on which members are set.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Constraint {
    pub relation: Relation,
    /// The member that the error is reported at.
    pub subject: Vec<Str>,
    pub others: Vec<Vec<Str>>,
    pub message: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Relation {
    Conflicts,
    RequiredWith,
    AtLeastOne,
    AtMostOne,
}
