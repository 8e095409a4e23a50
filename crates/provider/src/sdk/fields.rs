//! Reading arguments as the old plugin SDK does: whatever is absent or unknown is empty.

use simulate_value::{Kind, Value};

/// Each name is a dotted path such as `ttl.enabled`, which takes the first of any blocks on the way.
pub trait Fields {
    fn field(&self, name: &str) -> &Value;

    fn text(&self, name: &str) -> &str {
        self.field(name).as_str().unwrap_or_default()
    }

    fn int(&self, name: &str) -> i64 {
        self.field(name).as_i64().unwrap_or_default()
    }

    fn flag(&self, name: &str) -> bool {
        self.field(name).as_bool().unwrap_or_default()
    }

    fn items(&self, name: &str) -> &[Value] {
        self.field(name).elements()
    }

    /// Whether the value is unknown, or other than null, empty, zero and false.
    fn has(&self, name: &str) -> bool {
        !is_zero(self.field(name))
    }

    /// Whether a provider's own code sees a value there, which it does not in an unknown.
    fn shows(&self, name: &str) -> bool {
        self.has(name) && self.field(name).is_known()
    }
}

impl Fields for Value {
    fn field(&self, name: &str) -> &Value {
        name.split('.').fold(self, |value, name| value.elements().first().unwrap_or(value).get_or_null(name))
    }
}

pub fn is_zero(value: &Value) -> bool {
    match value.kind() {
        Kind::Null(_) => true,
        Kind::Unknown(_) => false,
        Kind::Bool(flag) => !flag,
        Kind::Number(number) => number.is_zero(),
        Kind::String(text) => text.is_empty(),
        Kind::List(_) | Kind::Set(_) | Kind::Tuple(_) => value.elements().is_empty(),
        Kind::Map(_) => value.entries().is_empty(),
        Kind::Object(_) => false,
    }
}

/// Whether it is a block with nothing in it but zeros.
pub fn is_zero_block(value: &Value) -> bool {
    matches!(value.kind(), Kind::Object(members) if members.iter().all(|(_, member)| is_zero(member)))
}

/// Whether each text is the default, or empty.
pub fn is_or_unset(default: &str, old: &str, new: &str) -> bool {
    [old, new].iter().all(|text| text.is_empty() || *text == default)
}

/// A primitive as `tostring` writes it; empty for anything else.
pub fn spelling(value: &Value) -> String {
    match value.kind() {
        Kind::Bool(flag) => flag.to_string(),
        Kind::Number(number) => number.to_string(),
        _ => value.as_str().unwrap_or_default().to_owned(),
    }
}

/// Whether the old SDK sees no difference: it does not tell null from empty, and an unknown differs from all.
pub fn equivalent(a: &Value, b: &Value) -> bool {
    if !a.is_wholly_known() || !b.is_wholly_known() {
        return false;
    }
    if a == b || (is_zero(a) && is_zero(b)) {
        return true;
    }
    let has_match = |one: &Value, others: &Value| others.elements().iter().any(|other| equivalent(one, other));
    match (a.kind(), b.kind()) {
        (Kind::Set(x), Kind::Set(y)) => x.iter().all(|one| has_match(one, b)) && y.iter().all(|one| has_match(one, a)),
        (Kind::List(x), Kind::List(y)) => x.len() == y.len() && x.iter().zip(y.iter()).all(|(x, y)| equivalent(x, y)),
        (Kind::Map(x), Kind::Map(y)) | (Kind::Object(x), Kind::Object(y)) => {
            x.len() == y.len() && x.iter().zip(y.iter()).all(|(x, y)| x.0 == y.0 && equivalent(&x.1, &y.1))
        }
        _ => false,
    }
}
