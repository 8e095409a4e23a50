//! Symbols: values that Terraform knows while it plans, and simulate does not.
//!
//! A symbol is an unknown with a [`Term`], which says what was asked and what was done with the answer. Two symbols
//! with the same term are the same value, in any walk.

mod entries;
mod json;
mod label;
mod stand_in;
mod term;

pub use entries::Entry;
pub use json::{from_symbolic_json, to_symbolic_json};
pub use label::contrast;
pub use stand_in::{StandIns, is_key_of_the_rest};
pub use term::{Operator, Term};

use crate::{Step, Type, Unknown, Value, convert};

impl Value {
    pub fn symbol(ty: Type, term: Term) -> Value {
        Value::from(Unknown { term: Some(term), ..Unknown::new(ty) })
    }

    /// The string that `pieces` make, of which some may be symbols.
    pub fn text_of(pieces: impl IntoIterator<Item = Value>) -> Value {
        let (mut merged, mut text) = (Vec::new(), String::new());
        let mut add = |piece: &Value| match piece.as_str() {
            Some(known) => text += known,
            None => {
                merged.extend((!text.is_empty()).then(|| Value::from(std::mem::take(&mut text))));
                merged.push(piece.clone());
            }
        };
        pieces.into_iter().for_each(|piece| piece.pieces().iter().for_each(&mut add));
        merged.extend((!text.is_empty() || merged.is_empty()).then(|| Value::from(text)));
        if let [only] = &merged[..] {
            return convert(only, &Type::String).unwrap_or_else(|_| only.clone());
        }
        let unknown = Unknown::not_null(Type::String).starting_with(merged[0].as_str().unwrap_or_default());
        Value::from(Unknown { term: Some(Term::new(Operator::Text, merged)), ..unknown })
    }

    /// The known texts and the symbols that a string is made of. Any other value is its own one piece.
    pub fn pieces(&self) -> &[Value] {
        let text = self.term().filter(|term| *term.operator() == Operator::Text);
        text.map_or(std::slice::from_ref(self), Term::operands)
    }

    pub fn term(&self) -> Option<&Term> {
        self.as_unknown()?.term.as_ref()
    }

    pub fn is_symbol(&self) -> bool {
        !self.is_known() && self.is_determined()
    }

    /// Whether Terraform knows all of it, so that any unknown in it is a symbol. In constant time.
    pub fn is_determined(&self) -> bool {
        !self.summary().awaits_apply
    }

    /// Whether an unknown at any depth has a term, in constant time.
    pub fn has_symbols(&self) -> bool {
        self.summary().has_term
    }

    /// Whether the two are sure to be equal, marks aside.
    pub fn is_same(&self, other: &Value) -> bool {
        match self.is_wholly_known() && other.is_wholly_known() {
            true => self.equals(other) == Some(true),
            false => self.is_determined() && other.is_determined() && self.digest() == other.digest(),
        }
    }

    /// A symbol for this value with a type that it may have instead of its own.
    #[must_use]
    pub fn converted(&self) -> Value {
        Value::symbol(Type::Dynamic, Term::call("converted", [self.clone()])).with_marks(self.deep_marks())
    }

    /// Sets the term of an unknown. A known value is returned as it is.
    #[must_use]
    pub fn with_term(self, term: Option<Term>) -> Value {
        self.refine(|unknown| unknown.term = term)
    }

    /// Takes this value to be `term`: each unknown in it that has no term becomes that, or a member of that.
    #[must_use]
    pub fn named(&self, term: &Term) -> Value {
        match self.term() {
            _ if self.is_determined() => self.clone(),
            Some(_) => self.clone(),
            None if !self.is_known() => self.clone().with_term(Some(term.clone())),
            None => self.map_members(|step, member| match member.is_determined() {
                true => member.clone(),
                false => member.named(&term.member(key_of(step))),
            }),
        }
    }

    /// Replaces each symbol by what `change` makes of it.
    #[must_use]
    pub fn map_symbols(&self, change: &mut dyn FnMut(&Value) -> Value) -> Value {
        match self.has_symbols() {
            false => self.clone(),
            true if self.is_symbol() => change(self),
            true => self.map_members(|_, member| member.map_symbols(change)),
        }
    }
}

fn key_of(step: &Step) -> Value {
    match step {
        Step::Attribute(name) | Step::Key(name) => name.clone().into(),
        Step::Index(index) => (*index).into(),
    }
}
