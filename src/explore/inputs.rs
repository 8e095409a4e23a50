//! Making up inputs that a reasonable caller would write, and changing them.

use std::collections::BTreeMap;
use std::iter::successors;

use fastrand::Rng;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use simulate_config::Variable;
use simulate_value::{Kind, Marks, Str, Type, Value, convert};

use super::code::Focus;
use super::vocabulary::{Vocabulary, Words};

/// The variables that a caller sets, as they would be written.
pub type Case = BTreeMap<Str, Value>;

/// On a text or a number that the module's own code does not name. Neither mark reaches a plan.
pub const INVENTED: Marks = Marks::MOCKED;
/// On a value whose very type is a guess.
pub const GUESSED: Marks = Marks::FROM_OUTSIDE;

const DEEPEST: usize = 8;
const LONGEST_TEXT: usize = 300;
const LONGEST_LIST: usize = 6;
/// A number may be a count of instances.
const GREATEST_NUMBER: i64 = 70_000;

pub fn invented(value: impl Into<Value>) -> Value {
    value.into().with_marks(INVENTED)
}

/// A variable that the search may set.
pub struct Input {
    /// With its optional attributes.
    pub ty: Type,
    pub default: Option<Value>,
    pub is_sensitive: bool,
    pub has_validations: bool,
}

impl Input {
    pub fn of(variable: &Variable) -> Input {
        let declared = variable.constraint.as_ref().map(|it| it.ty.clone());
        let is_plain = variable.default.as_ref().is_some_and(|default| default.ty().is_primitive());
        let declared = declared.filter(|ty| *ty != Type::Dynamic || !is_plain);
        Input {
            ty: declared.or(variable.default.as_ref().map(type_like)).unwrap_or(Type::Dynamic),
            default: variable.default.clone(),
            is_sensitive: variable.sensitive || variable.ephemeral,
            has_validations: !variable.validations.is_empty(),
        }
    }
}

/// The type that a default suggests.
fn type_like(value: &Value) -> Type {
    let types = Vec::from_iter(value.members().map(|(_, member)| type_like(member)));
    let shared = types.first().filter(|first| types.iter().all(|other| other == *first)).cloned();
    match (value.kind(), shared) {
        (Kind::Bool(_) | Kind::Number(_) | Kind::String(_), _) => value.ty(),
        (Kind::Tuple(_) | Kind::List(_), Some(element)) => Type::list(element),
        (Kind::Object(entries), _) if !entries.is_empty() => {
            Type::object(entries.iter().map(|(name, _)| name.clone()).zip(types))
        }
        _ => Type::Dynamic,
    }
}

/// Where in a variable a value is wanted.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub ty: &'a Type,
    /// Of the variable, or of the innermost attribute.
    pub name: &'a Str,
    is_secret: bool,
    /// Among the elements of the nearest collection, so that they can differ.
    position: usize,
    pub depth: usize,
}

impl<'a> Slot<'a> {
    /// That of the member named `key`, or at `position`.
    pub fn inside(self, key: Option<&'a Str>, position: usize) -> Slot<'a> {
        let inner = Slot { depth: self.depth + 1, ..self };
        match (self.ty, key) {
            (Type::Object(object), Some(name)) => {
                Slot { ty: object.get(name).unwrap_or(&Type::Dynamic), name, ..inner }
            }
            (Type::Tuple(all), _) => Slot { ty: all.get(position).unwrap_or(&Type::Dynamic), position, ..inner },
            (Type::Dynamic, Some(name)) => Slot { name, ..inner },
            _ => Slot { ty: self.ty.element().unwrap_or(&Type::Dynamic), position, ..inner },
        }
    }
}

pub struct Inputs {
    pub free: IndexMap<Str, Input>,
    pub vocabulary: Vocabulary,
    pub forms: Forms,
}

/// By the end of a name, the place and text of the first line for it.
pub type Forms = FxHashMap<&'static str, (usize, &'static str)>;

/// The tables have lines of the form `NAME… : TEXT`.
pub fn forms(tables: impl Iterator<Item = &'static str>) -> Forms {
    let mut forms = Forms::default();
    for (place, (names, text)) in tables.flat_map(str::lines).filter_map(|line| line.split_once(" : ")).enumerate() {
        for name in names.split(' ') {
            forms.entry(name).or_insert((place, text));
        }
    }
    forms
}

/// The same collection with other members, as a caller would write it.
pub fn rebuilt(like: &Value, members: impl IntoIterator<Item = (Option<Str>, Value)>) -> Value {
    let whole = match like.as_mapping() {
        Some(_) => Value::object(members.into_iter().map(|(key, value)| (key.unwrap_or_default(), value))),
        None => Value::tuple(members.into_iter().map(|(_, value)| value)),
    };
    whole.with_marks(like.marks())
}

pub fn members(value: &Value) -> Vec<(Option<Str>, Value)> {
    let keyed = value.entries().iter().map(|(key, member)| (Some(key.clone()), member.clone()));
    keyed.chain(value.elements().iter().map(|member| (None, member.clone()))).collect()
}

impl Inputs {
    pub fn slot(&self, variable: usize) -> Slot<'_> {
        let (name, input) = self.free.get_index(variable).unwrap_or_else(|| unreachable!("a position in free"));
        Slot { ty: &input.ty, name, is_secret: input.is_sensitive, position: 0, depth: 0 }
    }

    /// The required variables alone, with the plainest values.
    pub fn base(&self) -> Case {
        let required = (0..self.free.len()).filter(|at| self.free[*at].default.is_none());
        required.map(|at| (self.slot(at).name.clone(), self.plain(self.slot(at)))).collect()
    }

    pub fn plain(&self, slot: Slot) -> Value {
        let element = || self.plain(slot.inside(None, 0));
        match slot.ty {
            Type::Bool => true.into(),
            Type::Number => invented(slot.position + 1),
            Type::String => self.form(slot, slot.position),
            Type::Dynamic => self.untyped(slot).next().cloned().unwrap_or_else(|| self.guessed(slot)),
            Type::List(_) | Type::Set(_) => Value::tuple([element()]),
            Type::Map(_) => Value::object([("a", element())]),
            Type::Tuple(all) => Value::tuple((0..all.len()).map(|at| self.plain(slot.inside(None, at)))),
            Type::Object(object) => {
                let required =
                    object.attributes().iter().map(|(name, _)| name).filter(|name| !object.is_optional(name));
                Value::object(required.map(|name| (name.clone(), self.plain(slot.inside(Some(name), 0)))))
            }
        }
    }

    fn words(&self, slot: Slot) -> Option<&Words> {
        // What the code or an example says of a secret may be the secret.
        self.vocabulary.of(slot.name).filter(|_| !slot.is_secret)
    }

    fn untyped(&self, slot: Slot) -> impl Iterator<Item = &Value> {
        let all = self.words(slot).into_iter().flat_map(|words| &words.untyped);
        all.filter(move |(depth, _)| *depth == slot.depth).map(|(_, value)| value)
    }

    fn form(&self, slot: Slot, turn: usize) -> Value {
        let singular = slot.name.strip_suffix('s').unwrap_or(slot.name);
        let ends = [&**slot.name, singular]
            .into_iter()
            .flat_map(|name| successors(Some(name), |rest| Some(rest.split_once('_')?.1)));
        let text = ends.filter_map(|end| self.forms.get(end)).min().map_or("example-{n}", |(_, text)| text);
        let letter = char::from(b'a' + (turn % 6) as u8);
        invented(text.replace("{n}", &(turn % 9 + 1).to_string()).replace("{letter}", &letter.to_string()))
    }

    fn guessed(&self, slot: Slot) -> Value {
        let (text, default) =
            (self.form(slot, slot.position), self.free.get(slot.name).and_then(|it| it.default.as_ref()));
        let value = match default.filter(|_| slot.depth == 0).map(Value::kind) {
            Some(Kind::Tuple(_)) => Value::tuple([text]),
            Some(Kind::Object(_)) => Value::object([("a", text)]),
            _ => text,
        };
        value.with_marks(GUESSED)
    }

    fn primitive(&self, slot: Slot, rng: &mut Rng) -> Value {
        let fitting = |all: &[Value]| {
            let fits = |value: &Value| Some(convert(value, slot.ty).ok()?.with_marks(value.marks()));
            let is_modest = |value: &Value| value.as_i64().is_none_or(|number| number <= GREATEST_NUMBER);
            Vec::from_iter(all.iter().filter_map(fits).filter(|value| !value.is_null() && is_modest(value)))
        };
        let (constants, samples) =
            self.words(slot).map(|it| (fitting(&it.constants), fitting(&it.samples))).unwrap_or_default();
        let lengths = self.vocabulary.of(slot.name).map_or(&[][..], |words| &words.lengths);
        let is_text = *slot.ty == Type::String;
        let length =
            rng.choice(lengths).filter(|length| is_text && slot.depth == 0 && (3..=LONGEST_TEXT).contains(*length));
        let found = match rng.usize(..10) {
            0..6 if !constants.is_empty() => rng.choice(constants),
            0..8 if !samples.is_empty() => rng.choice(samples),
            _ => length.filter(|_| rng.bool()).map(|length| "x".repeat(*length).into()),
        };
        found.unwrap_or_else(|| match is_text {
            true => self.form(slot, if rng.usize(..4) == 0 { rng.usize(..3) } else { slot.position }),
            false => invented([0_usize, 1, 1, 2, 2, 3, 5, 30][rng.usize(..8)]),
        })
    }

    pub fn fresh(&self, slot: Slot, focus: &Focus, rng: &mut Rng) -> Value {
        match slot.ty {
            _ if slot.depth > DEEPEST => self.plain(slot),
            Type::Bool => rng.bool().into(),
            Type::Number | Type::String => self.primitive(slot, rng),
            Type::Dynamic => {
                rng.choice(Vec::from_iter(self.untyped(slot))).cloned().unwrap_or_else(|| self.guessed(slot))
            }
            Type::List(_) | Type::Set(_) | Type::Map(_) => {
                let lengths = self.vocabulary.of(slot.name).map_or(&[][..], |words| &words.lengths);
                let compared = rng.choice(lengths).filter(|length| **length <= LONGEST_LIST && rng.usize(..4) == 0);
                let length = compared.copied().unwrap_or([0, 1, 1, 1, 1, 2, 2, 3][rng.usize(..8)]);
                let empty = if matches!(slot.ty, Type::Map(_)) { Value::empty_object() } else { Value::tuple([]) };
                (0..length.min(DEEPEST - slot.depth)).fold(empty, |all, _| self.grown(&all, slot, focus, rng))
            }
            Type::Tuple(all) => Value::tuple((0..all.len()).map(|at| self.fresh(slot.inside(None, at), focus, rng))),
            Type::Object(object) => {
                let (percent, mut set) = ([0, 0, 20, 60 / (slot.depth + 1)][rng.usize(..4)], Vec::new());
                for (name, _) in object.attributes() {
                    if !object.is_optional(name)
                        || rng.usize(..100) < if focus.names.contains(name) { 50 } else { percent }
                    {
                        set.push((name.clone(), self.fresh(slot.inside(Some(name), 0), focus, rng)));
                    }
                }
                Value::object(set)
            }
        }
    }

    /// With one more element.
    pub fn grown(&self, all: &Value, slot: Slot, focus: &Focus, rng: &mut Rng) -> Value {
        let mut members = members(all);
        let named =
            self.words(slot).and_then(|words| rng.choice(&words.constants)?.as_shared_str()).filter(|_| rng.bool());
        let key = named
            .filter(|key| !key.is_empty())
            .cloned()
            .unwrap_or_else(|| char::from(b'a' + (members.len() % 26) as u8).to_string().into());
        let element = self.fresh(slot.inside(None, members.len()), focus, rng);
        // A caller does not write the same element twice.
        if all.as_mapping().is_some() || members.iter().all(|(_, other)| other.unmarked() != element.unmarked()) {
            members.retain(|(other, _)| other.as_ref() != Some(&key));
            members.push((Some(key), element));
        }
        rebuilt(all, members)
    }

    /// A value with one part changed.
    pub fn changed(&self, value: &Value, slot: Slot, focus: &Focus, rng: &mut Rng) -> Value {
        let mut members = members(value);
        let is_whole = members.is_empty() && !matches!(slot.ty, Type::Object(_));
        let at = match (slot.ty, value.kind()) {
            (_, Kind::Bool(flag)) => return (!flag).into(),
            (_, Kind::Null(_)) => return self.fresh(slot, focus, rng),
            (Type::Dynamic, Kind::Object(_))
                if let Some((key, flag)) =
                    rng.bool().then(|| rng.choice(self.vocabulary.switches(value))).flatten() =>
            {
                members.push((Some(key), flag));
                return rebuilt(value, members);
            }
            // With no type to go by, only what an example shows is safe.
            (Type::Dynamic, _) if slot.depth > 0 && is_whole => return value.clone(),
            (Type::List(_) | Type::Set(_) | Type::Map(_), _) if is_whole || rng.usize(..4) == 0 => {
                return self.grown(value, slot, focus, rng);
            }
            _ if is_whole || (rng.usize(..10) == 0 && (slot.depth == 0 || *slot.ty != Type::Dynamic)) => {
                return self.fresh(slot, focus, rng);
            }
            (Type::List(_) | Type::Set(_) | Type::Map(_), _) if rng.usize(..6) == 0 => {
                members.remove(rng.usize(..members.len()));
                return rebuilt(value, members);
            }
            (Type::Object(object), _) => {
                let names = Vec::from_iter(object.attributes().iter().map(|(name, _)| name));
                let near = Vec::from_iter(names.iter().copied().filter(|name| focus.names.contains(*name)));
                let near = rng.choice(near).filter(|_| rng.usize(..4) > 0);
                let Some(name) = near.or_else(|| rng.choice(names)) else { return value.clone() };
                match members.iter().position(|(key, _)| key.as_ref() == Some(name)) {
                    Some(at) if object.is_optional(name) && rng.usize(..3) == 0 => drop(members.remove(at)),
                    Some(at) => members[at].1 = self.changed(&members[at].1, slot.inside(Some(name), 0), focus, rng),
                    None => members.push((Some(name.clone()), self.fresh(slot.inside(Some(name), 0), focus, rng))),
                }
                return rebuilt(value, members);
            }
            _ => rng.usize(..members.len()),
        };
        let (key, member) = members[at].clone();
        members[at].1 = self.changed(&member, slot.inside(key.as_ref(), at), focus, rng);
        rebuilt(value, members)
    }

    /// Sets a variable to something else than it has.
    pub fn vary(&self, case: &mut Case, variable: usize, focus: &Focus, rng: &mut Rng) {
        let (slot, input) = (self.slot(variable), &self.free[variable]);
        let shown = input.default.as_ref().filter(|_| !input.is_sensitive || input.ty == Type::Bool);
        let old = case.get(slot.name).or(shown).cloned().unwrap_or(Value::NULL);
        let attempts = std::iter::repeat_with(|| self.changed(&old, slot, focus, rng)).take(4);
        let new = { attempts }.find(|new| new.unmarked() != old.unmarked());
        match new {
            Some(new) if input.default.as_ref() == Some(&new.unmarked()) => drop(case.remove(slot.name)),
            Some(new) => drop(case.insert(slot.name.clone(), new)),
            None => {}
        }
    }
}
