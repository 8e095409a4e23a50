//! Pairing the instances of a true plan with those of a plan that could not see all of their keys.

use simulate::{Action, Change};

/// What a plan does to one instance.
pub struct Instance {
    pub address: String,
    pub action: Action,
    pub is_possible: bool,
    /// Each name in the address, with its key. The key `0` counts as none, since Terraform moves between the two.
    steps: Vec<(String, String)>,
}

impl Instance {
    pub fn of(change: &Change) -> Instance {
        let address = change.address();
        Instance { steps: steps(&address), address, action: change.action(), is_possible: change.is_possible() }
    }

    pub fn is_same(&self, other: &Instance) -> bool {
        self.steps == other.steps
    }

    /// Whether this is `other`, or has a symbolic key or another made-up id wherever the two differ.
    pub fn may_be(&self, other: &Instance) -> bool {
        let fits = |((name, key), (other_name, other_key)): (&(String, String), &(String, String))| {
            name == other_name
                && (key == other_key || key.starts_with("\"«") || (is_made_up(key) && is_made_up(other_key)))
        };
        self.steps.len() == other.steps.len() && self.steps.iter().zip(&other.steps).all(fits)
    }

    pub fn destroys(&self) -> bool {
        self.action.is_replace() || self.action == Action::Delete
    }
}

/// Whether a key holds the id of a `terraform_data`, which a mock apply makes up from its address.
fn is_made_up(key: &str) -> bool {
    let lengths = Vec::from_iter(key.split('-').map(str::len));
    lengths.windows(5).any(|parts| matches!(parts, [(8..), 4, 4, 4, (12..)]))
}

fn steps(address: &str) -> Vec<(String, String)> {
    let mut steps = vec![(String::new(), String::new())];
    let (mut is_in_key, mut is_quoted, mut is_escaped) = (false, false, false);
    for character in address.chars() {
        let (name, key) = steps.last_mut().expect("there is a first step");
        match character {
            '.' if !is_quoted => steps.push(Default::default()),
            '[' | ']' if !is_quoted => is_in_key = character == '[',
            '0' if is_in_key && key.is_empty() => {}
            _ if is_in_key => key.push(character),
            _ => name.push(character),
        }
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
    }
    steps
}

#[test]
fn a_symbolic_key_stands_for_any_other() {
    let instance = |address: &str| Instance {
        address: address.into(),
        action: Action::Update,
        is_possible: false,
        steps: steps(address),
    };
    let symbolic = instance(r#"module.m["«each»"].a.b[1]"#);
    assert!(symbolic.may_be(&instance(r#"module.m["x.\"]"].a.b[1]"#)));
    assert!(!symbolic.may_be(&instance(r#"module.m["x"].a.b[10]"#)));
    assert!(!symbolic.may_be(&instance(r#"module.m["x"].a.c[1]"#)));
    assert!(instance("a.b[0]").is_same(&instance("a.b")) && !instance(r#"a.b["0"]"#).is_same(&instance("a.b")));
}
