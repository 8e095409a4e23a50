//! What a symbol stands for: a question, or an operation on other values.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use siphasher::sip128::{Hasher128, SipHasher13};

use super::Entry;
use crate::{Kind, Marks, Str, Type, Value};

/// A deeper term forgets its operands, so that nothing recurses far.
const DEEPEST: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Operator {
    /// The answer to the question in the operands. The name, such as the address of the block that asked, is only
    /// for people.
    Answer(Str),
    /// Of a container and a key.
    Member,
    /// A function or an operator of the language.
    Call(Str),
    /// Known texts and symbols, joined.
    Text,
    /// A list or a map whose members are known only as [`Entry`]s.
    Entries { is_keyed: bool },
}

impl Operator {
    /// JSON and YAML spell a number otherwise than its text. Only in JSON has a text any pieces that are no strings.
    fn shows_types(&self) -> bool {
        matches!(self, Operator::Text)
            || matches!(self, Operator::Call(name) if matches!(&**name, "jsonencode" | "yamlencode"))
    }
}

/// Equal terms have equal digests, whichever walk made them.
#[derive(Clone)]
pub struct Term(Arc<Node>);

struct Node {
    operator: Operator,
    operands: Vec<Value>,
    digest: u128,
    depth: usize,
    /// Such a term still says how a collection is made up, but it makes no symbol.
    awaits_apply: bool,
    /// As [`Value::mock_marks`] gives them for the operands.
    mock_marks: Marks,
}

impl Term {
    pub fn new(operator: Operator, mut operands: Vec<Value>) -> Term {
        // An attribute is the same whichever others its object has kept.
        if let (Operator::Member, [container, _]) = (&operator, &mut operands[..]) {
            *container = container.clone().refine(|unknown| unknown.ty = Type::Dynamic);
        }
        let (mut hasher, mut depth) = (SipHasher13::new(), 0);
        match &operator {
            Operator::Answer(_) => hasher.write_u8(0),
            Operator::Member => hasher.write_u8(1),
            Operator::Call(name) => (2_u8, name).hash(&mut hasher),
            Operator::Text => hasher.write_u8(3),
            Operator::Entries { is_keyed } => (4_u8, is_keyed).hash(&mut hasher),
        }
        operands.iter().for_each(|operand| depth = depth.max(1 + feed(operand, &mut hasher)));
        if operator.shows_types() {
            operands.iter().for_each(|operand| feed_types(operand, &mut hasher));
        }
        let (digest, awaits_apply) = (hasher.finish128().as_u128(), !operands.iter().all(Value::is_determined));
        let mock_marks = operands.iter().fold(Marks::NONE, |all, operand| all | operand.mock_marks());
        let term = Term(Arc::new(Node { operator, operands, digest, depth, awaits_apply, mock_marks }));
        if depth <= DEEPEST {
            return term;
        }
        let operator = Operator::Answer(term.to_string().into());
        Term(Arc::new(Node { operator, operands: Vec::new(), digest, depth: 0, awaits_apply, mock_marks }))
    }

    /// The answer to `question`, which people know by `name`.
    pub fn answer(name: impl Into<Str>, question: impl IntoIterator<Item = Value>) -> Term {
        Term::new(Operator::Answer(name.into()), question.into_iter().collect())
    }

    pub fn call(name: &str, operands: impl IntoIterator<Item = Value>) -> Term {
        Term::new(Operator::Call(name.into()), operands.into_iter().collect())
    }

    pub fn entries(is_keyed: bool, entries: impl IntoIterator<Item = Entry>) -> Term {
        let operands = entries.into_iter().flat_map(|Entry { when, key, value }| [when, key, value]);
        Term::new(Operator::Entries { is_keyed }, operands.collect())
    }

    /// One of which only the digest was kept.
    pub(super) fn stored(name: Str, digest: u128) -> Term {
        Term(Arc::new(Node {
            operator: Operator::Answer(name),
            operands: Vec::new(),
            digest,
            depth: 0,
            awaits_apply: false,
            mock_marks: Marks::NONE,
        }))
    }

    #[must_use]
    pub fn member(&self, key: Value) -> Term {
        Term::new(Operator::Member, vec![Value::symbol(Type::Dynamic, self.clone()), key])
    }

    pub fn operator(&self) -> &Operator {
        &self.0.operator
    }

    pub fn operands(&self) -> &[Value] {
        &self.0.operands
    }

    /// The operands, if this is a call of `function`.
    pub fn arguments_of(&self, function: &str) -> Option<&[Value]> {
        matches!(self.operator(), Operator::Call(name) if &**name == function).then(|| self.operands())
    }

    pub fn digest(&self) -> u128 {
        self.0.digest
    }

    pub(crate) fn awaits_apply(&self) -> bool {
        self.0.awaits_apply
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.digest() == other.digest()
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "«{self}»")
    }
}

/// Returns how deeply `value` nests, through its terms too. A conversion keeps a term, so a type counts only for what
/// it takes away: a set has lost order and repeats, and an object all other attributes.
fn feed(value: &Value, hasher: &mut SipHasher13) -> usize {
    let mut depth = 0;
    match value.kind() {
        Kind::Null(_) => hasher.write_u8(0),
        Kind::Unknown(unknown) => {
            (1_u8, unknown.term.as_ref().map(Term::digest)).hash(hasher);
            match &unknown.ty {
                Type::Set(_) => hasher.write_u8(8),
                Type::Object(object) => object.attributes().iter().for_each(|(name, _)| (9_u8, name).hash(hasher)),
                _ => {}
            }
            depth = unknown.term.as_ref().map_or(0, |term| term.0.depth);
        }
        Kind::Bool(flag) => (2_u8, flag).hash(hasher),
        Kind::Number(number) => (3_u8, number.to_string()).hash(hasher),
        Kind::String(text) => (4_u8, text).hash(hasher),
        Kind::List(items) | Kind::Set(items) | Kind::Tuple(items) => {
            (if value.is_unordered() { 7_u8 } else { 5 }, items.len() as u64).hash(hasher);
            items.iter().for_each(|item| depth = depth.max(1 + feed(item, hasher)));
        }
        Kind::Map(entries) | Kind::Object(entries) => {
            let rest = entries.rest.as_ref().and_then(|rest| rest.term.as_ref());
            (6_u8, entries.len() as u64, rest.map(Term::digest)).hash(hasher);
            for (key, member) in entries.iter() {
                key.hash(hasher);
                depth = depth.max(1 + feed(member, hasher));
            }
        }
    }
    depth
}

fn feed_types(value: &Value, hasher: &mut SipHasher13) {
    match value.as_unknown() {
        Some(unknown) if unknown.ty == Type::String => hasher.write_u8(0),
        Some(unknown) => unknown.ty.to_string().hash(hasher),
        None if value.has_symbols() => value.members().for_each(|(_, member)| feed_types(member, hasher)),
        None => {}
    }
}

impl Value {
    /// Equal for values that are the same, marks and types aside.
    pub fn digest(&self) -> u128 {
        let mut hasher = SipHasher13::new();
        feed(self, &mut hasher);
        hasher.finish128().as_u128()
    }

    /// Whether it rests on mock data, and on a new question to that. What its symbols are made from counts too.
    pub fn mock_marks(&self) -> Marks {
        let own = self.deep_marks().only(Marks::MOCKED | Marks::REASKED);
        match self.term() {
            Some(term) => own | term.0.mock_marks,
            None if self.has_symbols() => self.members().fold(own, |all, (_, member)| all | member.mock_marks()),
            None => own,
        }
    }

    /// The names of the answers that the symbols in this value are made from.
    pub fn answers(&self) -> BTreeSet<Str> {
        let (mut names, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![self]);
        while let Some(value) = pending.pop() {
            match value.term() {
                Some(term) if seen.insert(term.digest()) => {
                    if let Operator::Answer(name) = term.operator() {
                        names.insert(name.clone());
                    }
                    pending.extend(term.operands());
                }
                None if value.has_symbols() => pending.extend(value.members().map(|(_, member)| member)),
                _ => {}
            }
        }
        names
    }
}
