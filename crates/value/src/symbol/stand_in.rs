//! Known values in place of symbols, for code that only moves them about, such as `jsonencode` or a provider's plan.
//!
//! The same term always gets the same stand-in. Nothing that judges a value, such as a validator, may see one.

use std::collections::HashMap;

use super::Term;
use crate::{Kind, Type, Value};

/// A token is this, a letter for its type, and 16 hexadecimal digits. Lower-casing and quoting leave it whole.
const START: &str = "zq";
const TOKEN_LENGTH: usize = START.len() + 17;
/// Far above any port, size or count, and within the integers that a float holds.
const FIRST_NUMBER: i64 = 1 << 44;
/// The operator of the one element that stands for all of a collection's.
const ELEMENTS: &str = "each.member";

/// The symbols that have been replaced, by their stand-ins.
#[derive(Default)]
pub struct StandIns {
    tokens: HashMap<String, Value>,
    numbers: HashMap<i64, Value>,
}

/// Whether a key of a map stands for all the keys of a symbol that was merged into it.
pub fn is_key_of_the_rest(key: &str) -> bool {
    key.starts_with('«') && key.ends_with('»')
}

impl StandIns {
    /// Whether a symbol of this type gets a stand-in that tells it from others.
    pub fn can_tell(ty: &Type) -> bool {
        matches!(ty.element().unwrap_or(ty), Type::String | Type::Number) || *ty == Type::Dynamic
    }

    /// Whether `value` is the one element that stood for all of a collection's.
    pub fn is_all_elements(value: &Value) -> bool {
        value.term().is_some_and(|term| term.arguments_of(ELEMENTS).is_some())
    }

    /// `value` with a stand-in for each symbol. It is in a place of type `declared`, where any text fits `any`.
    /// A symbol that [`StandIns::can_tell`] rejects becomes false or empty, and [`StandIns::restore`] cannot find it.
    pub fn replace(&mut self, value: &Value, declared: &Type) -> Value {
        if !value.has_symbols() {
            return value.clone();
        }
        if value.is_symbol() {
            return self.of_symbol(value, declared).with_marks(value.marks());
        }
        let is_untyped = *declared == Type::Dynamic;
        let loosened = match value.kind() {
            Kind::List(items) | Kind::Set(items) if is_untyped && value.ty().element() != Some(&Type::String) => {
                Value::tuple(items.iter().cloned())
            }
            Kind::Map(entries) if is_untyped && value.ty().element() != Some(&Type::String) => {
                Value::object(entries.iter().cloned())
            }
            _ => value.clone(),
        };
        loosened.with_marks(value.marks()).map_members(|step, member| {
            let attribute = step.name().and_then(|name| declared.attribute(name));
            self.replace(member, attribute.or(declared.element()).unwrap_or(&Type::Dynamic))
        })
    }

    fn of_symbol(&mut self, symbol: &Value, declared: &Type) -> Value {
        let digest = symbol.term().map_or(0, Term::digest);
        let element = |ty: &Type| Value::symbol(ty.clone(), Term::call(ELEMENTS, [symbol.clone()]));
        match &symbol.ty() {
            ty if *declared == Type::Dynamic || matches!(ty, Type::String | Type::Dynamic) => {
                symbol.pieces().iter().map(|piece| self.token(piece)).collect::<String>().into()
            }
            Type::Number => {
                let number = FIRST_NUMBER + (digest as i64 & (FIRST_NUMBER - 1));
                self.numbers.insert(number, symbol.unmarked());
                number.into()
            }
            ty if !StandIns::can_tell(ty) => blank(ty),
            Type::List(ty) => Value::list((**ty).clone(), [self.of_symbol(&element(ty), ty)]),
            Type::Set(ty) => Value::set((**ty).clone(), [self.of_symbol(&element(ty), ty)]),
            Type::Map(ty) => {
                Value::map((**ty).clone(), [(format!("«{:08x}»", digest as u32), self.of_symbol(&element(ty), ty))])
            }
            ty => blank(ty),
        }
    }

    fn token(&mut self, piece: &Value) -> String {
        let Some(term) = piece.term() else { return piece.as_str().unwrap_or_default().into() };
        let token = match piece.ty() {
            Type::String => format!("{START}s{:016x}", term.digest() as u64),
            _ => format!("{START}a{:016x}", Term::call("jsonencode", [piece.clone()]).digest() as u64),
        };
        self.tokens.insert(token.clone(), piece.clone());
        token
    }

    /// The reverse of [`StandIns::replace`], wherever the stand-ins have been moved or copied to.
    pub fn restore(&self, value: &Value) -> Value {
        if self.tokens.is_empty() && self.numbers.is_empty() {
            return value.clone();
        }
        let restored = match value.kind() {
            Kind::String(text) if text.contains(START) => self.restore_text(text),
            Kind::Number(_) => value.as_i64().and_then(|number| self.numbers.get(&number)).unwrap_or(value).clone(),
            _ if value.members().next().is_none() => return value.clone(),
            _ => {
                let restored = value.map_members(|_, member| self.restore(member));
                whole_of(&restored).unwrap_or(restored)
            }
        };
        restored.with_marks(value.marks())
    }

    fn restore_text(&self, text: &str) -> Value {
        if let Some(symbol) = self.tokens.get(text) {
            return symbol.unmarked();
        }
        let (mut pieces, mut end) = (Vec::new(), 0);
        for (start, _) in text.match_indices(START) {
            if let Some(symbol) = text.get(start..start + TOKEN_LENGTH).and_then(|token| self.tokens.get(token)) {
                pieces.extend([Value::from(&text[end..start]), symbol.clone()]);
                end = start + TOKEN_LENGTH;
            }
        }
        Value::text_of(pieces.into_iter().chain([Value::from(&text[end..])]))
    }
}

/// The symbol that a collection stands for, if it holds that one's elements and nothing else.
fn whole_of(collection: &Value) -> Option<Value> {
    let mut members = collection.members();
    let (only, None) = (members.next()?.1, members.next()) else { return None };
    let whole = only.term()?.arguments_of(ELEMENTS)?.first()?;
    collection.ty().is_collection().then(|| whole.unmarked().refine(|unknown| unknown.ty = collection.ty()))
}

fn blank(ty: &Type) -> Value {
    match ty {
        Type::Bool => false.into(),
        Type::List(element) => Value::list((**element).clone(), []),
        Type::Set(element) => Value::set((**element).clone(), []),
        Type::Map(element) => Value::map::<&str>((**element).clone(), []),
        _ => Value::null(ty.clone()),
    }
}
