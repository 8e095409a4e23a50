//! Resources of a provider with no pack, where no schema says what is sensitive, write-only or computed.

use rustc_hash::FxHashSet;
use simulate_provider::Planned;
use simulate_value::json::from_json;
use simulate_value::{Kind, Marks, Str, Type, Value, convert};

use super::lifecycle::restore_ignored;
use super::resource::Instance;
use crate::GuessKind;
use crate::walk_output::WalkOutput;

/// Whether an attribute, a key or a variable of this name is likely to hold a secret.
pub fn is_secret_name(name: &str) -> bool {
    const PARTS: [&str; 12] = [
        "apikey",
        "authorization",
        "connection_string",
        "credential",
        "kube_config",
        "kubeconfig",
        "passphrase",
        "passwd",
        "password",
        "private_key",
        "secret",
        "token",
    ];
    const ENDINGS: [&str; 8] = ["_auth", "_dsn", "_key", "_keys", "_pass", "_pin", "_psk", "_pwd"];
    let name = format!("_{}", name.to_lowercase().replace(['-', '.', ' '], "_"));
    let has_ending = ENDINGS.iter().any(|ending| name.ends_with(ending)) && name != "_key" && !name.contains("public");
    !is_label(&name) && (has_ending || PARTS.iter().any(|part| name.contains(part)))
}

/// Whether it only says which secret is meant.
fn is_label(name: &str) -> bool {
    name == "id" || matches!(name.rsplit('_').next(), Some("arn" | "name" | "namespace" | "type"))
}

fn is_content(name: &str) -> bool {
    name.split('_').any(|word| matches!(word, "content" | "data" | "payload" | "string" | "text" | "value"))
}

/// Hides what comes from outside the code, and what has a secret's name.
pub fn hide_likely_secrets(type_name: &str, object: &Value) -> Value {
    hide_members(object, false, is_secret_name(type_name))
}

/// `has_secret_content` holds for a `kubernetes_secret`, or for an object whose `name` is `DB_PASSWORD`.
fn hide_members(value: &Value, is_in_secret: bool, has_secret_content: bool) -> Value {
    let is_named_secret =
        ["name", "key"].iter().any(|label| value.get_or_null(label).as_str().is_some_and(is_secret_name));
    value.map_members(|step, member| {
        let is_secret = step.name().map_or(is_in_secret, |name| {
            is_secret_name(name)
                || (is_in_secret && !is_label(name))
                || ((has_secret_content || is_named_secret) && is_content(name))
        });
        let is_hidden = (is_secret && could_be_secret(member))
            || (member.marks().has(Marks::FROM_OUTSIDE) && !tells_nothing(member));
        match is_hidden {
            true => member.clone().with_marks(Marks::HIDDEN),
            false => simulate_syntax::stack::with_room(|| hide_members(member, is_secret, false)),
        }
    })
}

/// Hides all but the id, which Terraform prints for every object.
pub fn hide_all(object: &Value) -> Value {
    fn hide(value: &Value) -> Value {
        match could_be_secret(value) {
            true => value.clone().with_marks(Marks::HIDDEN),
            false => simulate_syntax::stack::with_room(|| value.map_members(|_, member| hide(member))),
        }
    }
    object.map_members(|step, value| if step.name() == Some("id") { value.clone() } else { hide(value) })
}

/// `after`, with what it keeps of `before` still hidden, unless the code spells it out.
pub fn keep_hidden(after: &Value, before: &Value, config: &Value) -> Value {
    if !before.deep_marks().has(Marks::HIDDEN) {
        return after.clone();
    }
    let mut written = FxHashSet::default();
    config.visit(&mut |path, part| {
        let is_plain = !part.marks().has(Marks::SECRET | Marks::FROM_OUTSIDE);
        written
            .extend(path.first().and_then(|step| step.name()).map(Str::from).zip(text_of(part)).filter(|_| is_plain));
        is_plain
    });
    let mut hidden = before.marked_paths(Marks::HIDDEN);
    hidden.retain(|(path, _)| {
        let (old, attribute) = (before.at(path).map(Value::unmarked), path.first().and_then(|step| step.name()));
        let place = attribute.map(Str::from).zip(old.as_ref().and_then(text_of));
        old == after.at(path).map(Value::unmarked) && place.is_none_or(|place| !written.contains(&place))
    });
    after.with_marked_paths(&hidden)
}

fn could_be_secret(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty()) || value.as_number().is_some() || value.is_symbol()
}

fn tells_nothing(value: &Value) -> bool {
    !(value.is_known() || value.is_symbol()) || is_unset(value) || value.as_bool().is_some()
}

pub fn is_unset(value: &Value) -> bool {
    value.is_null() || (value.is_known() && !value.ty().is_primitive() && value.members().next().is_none())
}

fn text_of(value: &Value) -> Option<Str> {
    let is_primitive = matches!(value.kind(), Kind::String(_) | Kind::Number(_) | Kind::Bool(_));
    is_primitive.then(|| convert(value, &Type::String).ok()?.as_shared_str().cloned())?
}

/// Only a write-only argument can take an ephemeral value, and providers end the names of those in `_wo`.
pub fn without_write_only(config: &Value) -> Value {
    config.map_members(|step, value| {
        match value.marks().has(Marks::EPHEMERAL) || step.name().is_some_and(|name| name.ends_with("_wo")) {
            true => Value::NULL,
            false => simulate_syntax::stack::with_room(|| without_write_only(value)),
        }
    })
}

/// Whether two ways of writing an argument give a provider the same thing.
fn is_same_argument(a: &Value, b: &Value) -> bool {
    simulate_syntax::stack::with_room(|| match (a.as_sequence(), b.as_sequence()) {
        _ if is_unset(a) || is_unset(b) => is_unset(a) == is_unset(b),
        (Some(a), Some(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same_argument(a, b)),
        _ if a.as_mapping().is_some() && b.as_mapping().is_some() => (a.entries().iter().chain(b.entries()))
            .all(|(name, _)| is_same_argument(a.get_or_null(name), b.get_or_null(name))),
        _ => text_of(a).is_some_and(|text| Some(text) == text_of(b)),
    })
}

impl Instance<'_> {
    /// Adds what the configuration has lost, which the object alone does not show: it may be the provider's own.
    pub(super) fn with_removals(
        &self,
        planned: Planned,
        prior: &Value,
        config: &Value,
        out: &mut WalkOutput,
    ) -> Planned {
        let recorded = self.walker.request.prior.current(&self.address).and_then(|object| object.arguments.as_ref());
        let Some(earlier) = recorded.and_then(|arguments| from_json(arguments).ok()) else {
            let is_unwritten = |(name, value): &(Str, Value)| {
                &**name != "id" && !is_unset(value) && config.get_or_null(name).is_null()
            };
            if prior.entries().iter().any(is_unwritten) {
                out.guess(GuessKind::RemovalNotJudged, &self.address);
            }
            return planned;
        };
        let written = self.stood_in(config);
        let edits = earlier.entries().iter().filter_map(|(name, old)| {
            let new = config.get_or_null(name);
            (!old.is_null() && new.is_determined() && !is_same_argument(old, written.get_or_null(name)))
                .then(|| (name.clone(), new.clone()))
        });
        let edited = Value::object(planned.value.entries().iter().cloned().chain(edits));
        let value = restore_ignored(&self.resource.lifecycle.ignore_changes, prior, &edited);
        Planned { replacement_unjudged: !value.is_same(prior), value, ..planned }
    }
}
