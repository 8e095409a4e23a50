//! JSON texts that hold symbols.

use simulate_value::json::from_json;
use simulate_value::symbol::StandIns;
use simulate_value::{Str, Type, Value};

use super::difference::{Difference, Judge};
use crate::resource::Instance;

/// The object or array that a text holds, with its symbols in their places.
pub fn decoded_json(text: &Value) -> Option<Value> {
    text.pieces()[0].as_str().filter(|start| start.trim_start().starts_with(['{', '[']))?;
    let mut stand_ins = StandIns::default();
    let json = serde_json::from_str(stand_ins.replace(text, &Type::String).as_str()?).ok()?;
    Some(stand_ins.restore(&from_json(&json).ok()?))
}

/// The symbols that have another type in the texts of `new` than in those of `old`.
pub fn converted_pieces(old: &Value, new: &Value) -> Vec<Value> {
    let [old, new] = [old, new].map(|value| {
        let texts = value.unknowns().into_iter().filter(|(_, text)| text.pieces().len() > 1);
        Vec::from_iter(texts.flat_map(|(_, text)| text.pieces().to_vec()).filter(Value::is_symbol))
    });
    let has_another_type = |piece: &Value| old.iter().any(|other| other.is_same(piece) && other.ty() != piece.ty());
    new.into_iter().filter(has_another_type).collect()
}

/// `value`, with a number of its own, between `quotes`, for each of `symbols` that is a whole JSON string.
fn with_numbers(value: &Value, symbols: &[Value], quotes: &str) -> Value {
    value.map_symbols(&mut |text| {
        let mut pieces = text.pieces().to_vec();
        for at in 1..pieces.len().saturating_sub(1) {
            let start = pieces[at - 1].as_str().and_then(|start| start.strip_suffix('"'));
            let around = start.zip(pieces[at + 1].as_str().and_then(|end| end.strip_prefix('"')));
            if let Some((start, end)) = around.filter(|_| symbols.iter().any(|symbol| symbol.is_same(&pieces[at]))) {
                let number = format!("{quotes}{}{quotes}", pieces[at].digest() as u32);
                let spelt = [start, &number, end].map(Value::from);
                pieces[at - 1..=at + 1].clone_from_slice(&spelt);
            }
        }
        if pieces.len() > 1 { Value::text_of(pieces) } else { text.clone() }
    })
}

impl Instance<'_> {
    /// `config`, as in `prior` where only the type of a symbol in JSON differs, and the provider takes 1 for "1" there.
    pub(super) fn without_idle_conversions(&self, prior: &Value, config: &Value) -> Value {
        let is_idle = |(name, new): &&(Str, Value)| {
            let old = prior.get_or_null(name);
            let symbols = if old.has_symbols() && !old.is_same(new) { converted_pieces(old, new) } else { Vec::new() };
            !symbols.is_empty() && {
                let (bare, quoted) = (with_numbers(old, &symbols, ""), with_numbers(new, &symbols, "\""));
                self.plan_plainly(&prior.with_attribute(name, bare.clone()), &config.with_attribute(name, quoted))
                    .is_ok_and(|planned| planned.value.get_or_null(name).is_same(&bare))
            }
        };
        let idle = config.entries().iter().filter(is_idle);
        config.with_attributes(idle.map(|(name, _)| (&**name, prior.get_or_null(name).clone())))
    }
}

impl Judge<'_> {
    /// Whether two documents could say the same, as policies do: in any order, with a list of one spelt as that one.
    pub(super) fn may_agree(&self, old: &Value, new: &Value) -> bool {
        let is_mapping = |value: &Value| value.as_mapping().is_some() || value.is_null();
        if is_mapping(old) && is_mapping(new) {
            let added = new.entries().iter().filter(|(key, _)| old.get(key).is_none());
            let mut keys = old.entries().iter().chain(added).map(|(key, _)| key);
            return keys.all(|key| self.may_agree(old.get_or_null(key), new.get_or_null(key)));
        }
        if old.as_sequence().is_none() && new.as_sequence().is_none() {
            return may_be_many(old) || may_be_many(new) || self.compare(old, new) != Difference::Certain;
        }
        let (old, new) = (items(old), items(new));
        let agreeing =
            Vec::from_iter(old.iter().map(|one| Vec::from_iter(new.iter().map(|it| self.may_agree(one, it)))));
        old.iter().zip(&agreeing).all(|(one, row)| may_be_many(one) || row.contains(&true))
            && new.iter().enumerate().all(|(at, one)| may_be_many(one) || agreeing.iter().any(|row| row[at]))
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_sequence().unwrap_or(if value.is_null() { &[] } else { std::slice::from_ref(value) })
}

/// Whether it is a symbol for any number of things, or none.
fn may_be_many(value: &Value) -> bool {
    value.is_symbol() && (!value.ty().is_primitive() || StandIns::is_all_elements(value))
}
