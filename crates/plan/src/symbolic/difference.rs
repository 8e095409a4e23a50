//! Whether two values differ for certain, or only for some of what simulate cannot see.

use simulate_eval::brief;
use simulate_value::symbol::{Operator, contrast, is_key_of_the_rest};
use simulate_value::{Kind, Marks, Str, Term, Type, Value};

use super::documents::{converted_pieces, decoded_json};

#[derive(Clone, Debug, PartialEq)]
pub enum Difference {
    None,
    /// With what it depends on.
    Possible(String),
    Certain,
}

impl Difference {
    /// That of a whole, from those of its parts.
    pub fn of_all(parts: impl IntoIterator<Item = Difference>) -> Difference {
        let mut whole = Difference::None;
        for part in parts {
            match part {
                Difference::Certain => return part,
                Difference::Possible(_) if whole == Difference::None => whole = part,
                _ => {}
            }
        }
        whole
    }
}

pub struct Judge<'a> {
    /// The difference that an unknown which waits for apply makes.
    pub of_unknown: &'a dyn Fn(&Value) -> Difference,
    /// Whether a text holds something that a mock apply made up, or is a mock's answer.
    pub is_invented: &'a dyn Fn(&Value) -> bool,
}

impl Judge<'_> {
    pub const PLAIN: Judge<'static> = Judge { of_unknown: &|_| Difference::Certain, is_invented: &|_| false };

    pub fn compare(&self, before: &Value, after: &Value) -> Difference {
        if before.is_same(after) || (is_unset(before) && is_unset(after)) {
            return Difference::None;
        }
        if !after.is_known() && !after.is_symbol() {
            return (self.of_unknown)(after);
        }
        let found = match (before.kind(), after.kind()) {
            (Kind::Unknown(_), _) | (_, Kind::Unknown(_)) => self.of_symbols(before, after),
            (Kind::Set(_), Kind::Set(_)) => self.of_sets(before, after),
            // State keeps a set as a tuple if it has no schema, or its symbols have no type.
            (Kind::Tuple(_), Kind::Set(_)) if before.has_symbols() || after.has_symbols() => {
                self.of_sets(before, after)
            }
            _ if before.elements().iter().chain(after.elements()).any(is_dynamic_block) => possible(before, after),
            _ if before.as_mapping().is_some() && after.as_mapping().is_some() => self.of_mappings(before, after),
            _ if before.as_sequence().zip(after.as_sequence()).is_some_and(|(old, new)| old.len() == new.len()) => {
                let pairs = before.elements().iter().zip(after.elements());
                Difference::of_all(pairs.map(|(old, new)| self.compare(&part(before, old), &part(after, new))))
            }
            (Kind::String(old), Kind::String(new)) if (self.is_invented)(before) != (self.is_invented)(after) => {
                if old.is_empty() || new.is_empty() { Difference::Certain } else { possible(before, after) }
            }
            _ => Difference::Certain,
        };
        // The same mock data on both sides cancels out.
        let is_made_up =
            after.marks().has(Marks::REASKED) || before.marks().has(Marks::MOCKED) != after.marks().has(Marks::MOCKED);
        let is_added_or_removed = before.is_null() && !before.marks().has(Marks::MOCKED)
            || after.is_null() && !after.marks().has(Marks::MOCKED);
        match found {
            Difference::Certain if is_made_up && !is_added_or_removed => Difference::Possible(format!(
                "the real value behind {}, which simulate made up",
                brief(if after.marks().has(Marks::MOCKED) { after } else { before })
            )),
            found => found,
        }
    }

    fn of_mappings(&self, before: &Value, after: &Value) -> Difference {
        let keys = || before.entries().iter().chain(after.entries()).map(|(key, _)| key);
        let has_more_keys = keys().any(|key| is_key_of_the_rest(key));
        let new_keys = after.entries().iter().map(|(key, _)| key).filter(|key| before.get(key).is_none());
        Difference::of_all(before.entries().iter().map(|(key, _)| key).chain(new_keys).map(|key| {
            let [old, new] = [before, after].map(|whole| part(whole, whole.get_or_null(key)));
            match before.get(key).and(after.get(key)) {
                None if has_more_keys => possible(&old, &new),
                None if old.is_symbol() || new.is_symbol() => Difference::Certain,
                _ => self.compare(&old, &new),
            }
        }))
    }

    /// The sets differ for certain if one has an element that can be none of the other's.
    fn of_sets(&self, before: &Value, after: &Value) -> Difference {
        let [old, new] = [before, after].map(|set| set.elements().iter().map(|one| part(set, one)).collect::<Vec<_>>());
        let unmatched = |these: &[Value], those: &[Value]| {
            let digests: std::collections::BTreeSet<u128> = those.iter().map(Value::digest).collect();
            Vec::from_iter(these.iter().filter(|one| !digests.contains(&one.digest())).cloned())
        };
        let nearest = |mut differences: &mut dyn Iterator<Item = Difference>| {
            (&mut differences).find(|found| *found != Difference::Certain).unwrap_or(Difference::Certain)
        };
        let (gone, come) = (unmatched(&old, &new), unmatched(&new, &old));
        // A provider fills in what a block leaves unset, but not in a set that it could only be told is unknown.
        let compare = |one: &Value, other: &Value| match self.compare(one, other) {
            Difference::Certain
                if (before.has_symbols() || after.has_symbols())
                    && self.compare(&filled(one, other), &filled(other, one)) != Difference::Certain =>
            {
                possible(one, other)
            }
            found => found,
        };
        // With no block left, an argument that is also computed keeps those that it had.
        let may_be_unset = !new.is_empty() && new.iter().all(is_dynamic_block);
        // Blocks that wait for apply are shown as one, with all that it sets unknown.
        let may_be_none = |one: &Value| {
            let (mut set, mut unknowns) =
                (one.entries().iter(), one.entries().iter().filter(|(_, it)| !it.is_determined()));
            set.all(|(_, it)| !it.is_known() || is_unset(it) || it.as_bool() == Some(false))
                && unknowns.next().is_some_and(|(_, it)| matches!((self.of_unknown)(it), Difference::Possible(_)))
        };
        let unless_absent = |one: &Value, found| {
            if may_be_unset || is_dynamic_block(one) || may_be_none(one) { possible(before, after) } else { found }
        };
        let of_gone = gone.iter().map(|one| unless_absent(one, nearest(&mut new.iter().map(|it| compare(one, it)))));
        let of_come = come.iter().map(|one| unless_absent(one, nearest(&mut old.iter().map(|it| compare(it, one)))));
        Difference::of_all(of_gone.chain(of_come))
    }

    fn of_symbols(&self, before: &Value, after: &Value) -> Difference {
        let is_excluded = before.equals(after) == Some(false) && before.ty() == after.ty();
        let is_text = [before, after].iter().all(|value| value.ty() == Type::String && !value.is_null());
        let is_certain = match decoded_json(before).zip(decoded_json(after)) {
            Some((old, new)) => match self.compare(&part(before, &old), &part(after, &new)) {
                Difference::Certain => !self.may_agree(&old, &new),
                Difference::None => {
                    let of_type =
                        |symbol: &Value| Difference::Possible(format!("the type of {}", brief(&part(after, symbol))));
                    return converted_pieces(before, after).first().map_or(Difference::None, of_type);
                }
                found => return found,
            },
            // The symbol may be empty, false or zero, which the old plugin SDK takes as unset.
            None if before.is_null() || after.is_null() => {
                before.pieces().len() + after.pieces().len() > 2 || self.members_differ(before, after)
            }
            None if are_ids_of_two_objects(before, after) => true,
            None if is_text => texts_differ(before.pieces(), after.pieces()),
            None => is_excluded || self.members_differ(before, after),
        };
        if is_certain { Difference::Certain } else { possible(before, after) }
    }

    /// Whether what is known of two collections tells them apart: a key that `merge` sets last, or one more element.
    fn members_differ(&self, before: &Value, after: &Value) -> bool {
        let parts = |value: &Value, function| match value.term().and_then(|term| term.arguments_of(function)) {
            Some(parts) => parts.to_vec(),
            None => vec![value.clone()],
        };
        let last_known = |value: &Value| {
            let maps = parts(value, "merge");
            let known = maps.iter().skip(maps.iter().rposition(|map| !map.is_known()).map_or(0, |last| last + 1));
            Value::object(
                known.flat_map(|map| map.entries().iter().map(|(key, member)| (key.clone(), part(map, member)))),
            )
        };
        let (old, new) = (last_known(before), last_known(after));
        let differs = |(key, value): &(Str, Value)| match new.get(key) {
            Some(other) => self.compare(value, other) == Difference::Certain,
            None => after.is_known(),
        };
        let lacks = |(key, _): &(Str, Value)| before.is_known() && old.get(key).is_none();
        let outline = |value: &Value| {
            let lists = parts(value, "concat");
            let mut symbols: Vec<u128> = lists.iter().filter(|list| !list.is_known()).map(Value::digest).collect();
            symbols.sort_unstable();
            (symbols, lists.iter().map(|list| list.elements().len()).sum::<usize>())
        };
        let ((old_symbols, old_count), (new_symbols, new_count)) = (outline(before), outline(after));
        let is_longer = old_symbols == new_symbols && old_count != new_count && !matches!(after.ty(), Type::Set(_));
        old.entries().iter().any(differs) || new.entries().iter().any(lacks) || is_longer
    }
}

/// Two objects of one type that a mock apply made have different ids, whatever those are.
fn are_ids_of_two_objects(first: &Value, second: &Value) -> bool {
    fn object_of(id: &Value) -> Option<&[Value]> {
        let term = id.term().filter(|term| *term.operator() == Operator::Member)?;
        let [object, name] = term.operands() else { return None };
        let object = object.term().filter(|object| matches!(object.operator(), Operator::Answer(_)))?;
        Some(object.operands())
            .filter(|question| name.as_str() == Some("id") && question.iter().all(|part| part.as_str().is_some()))
    }
    matches!(object_of(first).zip(object_of(second)), Some(([kind, one], [other_kind, other])) if kind == other_kind && one != other)
}

/// A conversion keeps a symbol's term, so it shows only in the type.
pub fn is_same_with_type(before: &Value, after: &Value) -> bool {
    before.is_same(after) && (!before.has_symbols() || before.ty() == after.ty())
}

/// A member, with the marks of what holds it.
fn part(whole: &Value, member: &Value) -> Value {
    member.clone().with_marks(whole.marks())
}

/// `block`, with the value of `other` for each attribute that it leaves unset.
fn filled(block: &Value, other: &Value) -> Value {
    let is_default = |value: &&Value| value.is_null() || value.as_bool().is_some() || value.as_i64() == Some(0);
    block.map_members(|step, value| match other.member(step) {
        Some(given) if value.is_null() && is_default(&given) => given.clone(),
        Some(given) if value.as_sequence().is_none() => filled(value, given),
        _ => value.clone(),
    })
}

/// Whether a block stands for all that a `dynamic` block over a symbol gives, which may be none.
pub(super) fn is_dynamic_block(block: &Value) -> bool {
    let is_of_entries = |term: &Term| {
        let whole = term.operands().first().and_then(Value::term).filter(|_| *term.operator() == Operator::Member);
        whole.is_some_and(|whole| matches!(whole.operator(), Operator::Entries { is_keyed: false }))
    };
    block.entries().iter().any(|(_, value)| value.term().is_some_and(is_of_entries))
}

/// The old plugin SDK does not tell these apart.
fn is_unset(value: &Value) -> bool {
    value.is_null()
        || value.as_str() == Some("")
        || (value.is_known() && value.ty().is_collection() && value.members().next().is_none())
}

fn possible(before: &Value, after: &Value) -> Difference {
    // Of two texts that are alike but for their symbols, it is those that decide.
    let pairs = before.pieces().iter().zip(after.pieces());
    let is_alike = before.pieces().len() == after.pieces().len()
        && pairs.clone().all(|(old, new)| old.is_same(new) || (old.is_symbol() && new.is_symbol()));
    let differing = pairs.filter(|(old, new)| is_alike && !old.is_same(new));
    let terms = differing.filter_map(|(old, new)| old.term().zip(new.term())).next();
    Difference::Possible(match terms {
        _ if (before.deep_marks() | after.deep_marks()).has(Marks::SECRET) => {
            "whether a sensitive value has changed".into()
        }
        Some((old, new)) => {
            let [old, new] = contrast(old, new);
            format!("whether «{old}» equals «{new}»")
        }
        None => format!("whether {} equals {}", brief(before), brief(after)),
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Atom {
    Byte(u8),
    Symbol(u128),
}

/// Whether no texts for the symbols would make the two equal.
fn texts_differ(first: &[Value], second: &[Value]) -> bool {
    let atoms = |pieces: &[Value]| -> Vec<Atom> {
        let of_piece = |piece: &Value| match piece.as_str() {
            Some(text) => text.bytes().map(Atom::Byte).collect(),
            None => vec![Atom::Symbol(piece.digest())],
        };
        pieces.iter().flat_map(of_piece).collect()
    };
    let (first, second) = (atoms(first), atoms(second));
    let start = first.iter().zip(&second).take_while(|(a, b)| a == b).count();
    let (first, second) = (&first[start..], &second[start..]);
    let end = first.iter().rev().zip(second.iter().rev()).take_while(|(a, b)| a == b).count();
    let (first, second) = (&first[..first.len() - end], &second[..second.len() - end]);
    let is_byte = |atom: &Atom| matches!(atom, Atom::Byte(_));
    let clash = |a: Option<&Atom>, b: Option<&Atom>| a.is_some_and(is_byte) && b.is_some_and(is_byte);
    let sorted = |atoms: &[Atom], bytes: bool| {
        let mut some = Vec::from_iter(atoms.iter().copied().filter(|atom| is_byte(atom) == bytes));
        some.sort_unstable();
        some
    };
    let lacks_a_piece = |pattern: &[Atom], mut known: &[Atom]| {
        known.iter().all(is_byte)
            && pattern.split(|atom| !is_byte(atom)).filter(|piece| !piece.is_empty()).any(|piece| {
                let found = known.windows(piece.len()).position(|window| window == piece);
                found.inspect(|at| known = &known[at + piece.len()..]).is_none()
            })
    };
    clash(first.first(), second.first())
        || clash(first.last(), second.last())
        || (sorted(first, false) == sorted(second, false) && sorted(first, true) != sorted(second, true))
        || lacks_a_piece(first, second)
        || lacks_a_piece(second, first)
}
