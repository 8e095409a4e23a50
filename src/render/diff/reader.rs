//! Values as nodes, with each symbol named, and opened up where its term has known parts.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use simulate_syntax::stack::with_room;
use simulate_value::symbol::{Operator, is_key_of_the_rest};
use simulate_value::{Kind, Marks, Str, Term, Type, Value, convert};

use super::labels::{self, Terms};
use super::node::{Content, Node};

/// Shared operands could make one symbol open up without bound.
const MOST_OPENED: usize = 256;

/// The two sides of a diff.
pub fn nodes(values: [&Value; 2]) -> [Node; 2] {
    let mut reader = Reader::default();
    if values.iter().any(|value| value.has_symbols()) {
        // A first reading finds the terms that need labels.
        let terms = values.map(|value| {
            reader.node(value);
            std::mem::take(&mut reader.met)
        });
        reader.tokens = labels::tokens(&terms);
    }
    values.map(|value| reader.node(value))
}

#[derive(Default)]
struct Reader {
    tokens: FxHashMap<u128, String>,
    met: Terms,
    /// How many terms have been opened within the outermost symbol, while in one.
    opened: Option<usize>,
}

impl Reader {
    fn token(&mut self, term: &Term) -> String {
        self.met.entry(term.digest()).or_insert_with(|| term.clone());
        self.tokens.get(&term.digest()).cloned().unwrap_or_default()
    }

    fn text(&mut self, value: &Value) -> Str {
        let (mut text, mut is_bare) = (String::new(), false);
        for piece in value.pieces() {
            match (piece.term(), piece.as_str()) {
                (Some(term), _) => {
                    // In JSON, only a symbol that is sure to be a string keeps its quotes.
                    is_bare = piece.ty() != Type::String && text.ends_with('"') && !text.ends_with("\\\"");
                    text.truncate(text.len() - usize::from(is_bare));
                    text += &self.token(term);
                }
                (_, Some(known)) => text += known.strip_prefix('"').filter(|_| is_bare).unwrap_or(known),
                _ => text += &piece.to_string(),
            }
        }
        text.into()
    }

    fn node(&mut self, value: &Value) -> Node {
        let mut symbol = None;
        let content = with_room(|| match (value.kind(), value.term().filter(|_| value.is_symbol())) {
            (_, Some(_)) if value.pieces().len() > 1 => Content::Text(self.text(value)),
            (_, Some(term)) => {
                let token = Str::from(self.token(term));
                symbol = Some(token.clone());
                self.open(term, &value.ty()).unwrap_or(Content::Symbol(token))
            }
            (Kind::Null(_), _) => Content::Null,
            (Kind::Unknown(_), _) => Content::Unknown,
            (Kind::Bool(flag), _) => Content::Literal(flag.to_string()),
            (Kind::Number(number), _) => Content::Literal(number.to_string()),
            (Kind::String(text), _) => Content::Text(text.clone()),
            (Kind::List(items) | Kind::Set(items) | Kind::Tuple(items), _) => {
                let mut elements = Vec::with_capacity(items.len());
                for item in items.iter() {
                    match whole_of(item) {
                        Some(whole) => elements.extend(self.elements_of(&whole)),
                        None => elements.push(self.node(item)),
                    }
                }
                Content::Sequence(elements)
            }
            (Kind::Map(entries) | Kind::Object(entries), _) => {
                let (mut all, mut rest) = (BTreeMap::new(), BTreeMap::new());
                for (name, member) in entries.iter() {
                    match whole_of(member).filter(|_| is_key_of_the_rest(name)) {
                        Some(whole) => rest.extend(self.entries_of(&whole)),
                        None => drop(all.insert(name.clone(), self.node(member))),
                    }
                }
                all.extend(rest);
                Content::Mapping(all)
            }
        });
        let marks = value.marks();
        let (is_sensitive, is_hidden) = (marks.has(Marks::SENSITIVE | Marks::EPHEMERAL), marks.has(Marks::HIDDEN));
        Node { is_sensitive, is_hidden, symbol, ..Node::new(content) }
    }

    fn open(&mut self, term: &Term, ty: &Type) -> Option<Content> {
        let is_outermost = self.opened.is_none();
        let opened = self.opened.get_or_insert(0);
        *opened += 1;
        // Keys would show, and a secret may be in them.
        let may_open = *opened <= MOST_OPENED && !term.operands().iter().any(Value::is_secret);
        let content = may_open.then(|| self.members(term, ty)).flatten();
        self.opened.take_if(|_| is_outermost);
        content
    }

    fn members(&mut self, term: &Term, ty: &Type) -> Option<Content> {
        // The symbol has been converted since, and its operands have not.
        let element = ty.element().filter(|element| element.is_primitive());
        let typed = |member: &Value| element.and_then(|ty| convert(member, ty).ok()).unwrap_or_else(|| member.clone());
        let operands = term.operands().iter().filter(|operand| !operand.is_null()).map(|operand| {
            let loose = match (operand.as_sequence(), operand.as_mapping()) {
                (Some(items), _) => Value::tuple(items.iter().map(typed)),
                (_, Some(entries)) => Value::object(entries.iter().map(|(key, member)| (key.clone(), typed(member)))),
                _ => operand.clone(),
            };
            loose.with_marks(operand.marks())
        });
        Some(match term.operator() {
            Operator::Call(name) if &**name == "merge" => {
                Content::Mapping(operands.flat_map(|map| self.entries_of(&map)).collect())
            }
            Operator::Call(name) if matches!(&**name, "concat" | "setunion") => {
                Content::Sequence(operands.flat_map(|list| self.elements_of(&list)).collect())
            }
            Operator::Call(name) if matches!(&**name, "distinct" | "tolist" | "tomap" | "toset") => {
                let content = self.node(&operands.into_iter().next()?).content;
                matches!(content, Content::Sequence(_) | Content::Mapping(_)).then_some(content)?
            }
            Operator::Entries { is_keyed } => {
                let mut entries = Vec::new();
                for [when, key, value] in term.operands().as_chunks::<3>().0 {
                    let lead = if when.ty() == Type::Bool { "if" } else { "for each of" };
                    let when = when.term().map(|term| format!("{lead} {}", self.token(term)).into());
                    let key = if *is_keyed { self.text(key) } else { Str::default() };
                    entries.push((key, Node { when, ..self.node(&typed(value)) }));
                }
                match is_keyed {
                    true => Content::Mapping(entries.into_iter().collect()),
                    false => Content::Sequence(entries.into_iter().map(|(_, node)| node).collect()),
                }
            }
            _ => return None,
        })
    }

    fn elements_of(&mut self, list: &Value) -> Vec<Node> {
        match self.node(list) {
            Node { content: Content::Sequence(elements), is_sensitive: false, is_hidden: false, .. } => elements,
            Node { content: Content::Symbol(token), is_sensitive: false, is_hidden: false, .. } => {
                vec![Node::new(Content::Symbol(format!("{token}...").into()))]
            }
            other => vec![other],
        }
    }

    /// Those of a symbol have its token as their key.
    fn entries_of(&mut self, map: &Value) -> BTreeMap<Str, Node> {
        match self.node(map) {
            Node { content: Content::Mapping(entries), is_sensitive: false, is_hidden: false, .. } => entries,
            Node { symbol: Some(token), is_sensitive: false, is_hidden: false, .. } => {
                [(format!("{token}...").into(), Node::new(Content::Symbol(Str::default())))].into()
            }
            other => [("...".into(), other)].into(),
        }
    }
}

/// The collection, if `member` stands for all of its members.
fn whole_of(member: &Value) -> Option<Value> {
    Some(member.term()?.arguments_of("each.member")?.first()?.clone().with_marks(member.marks()))
}
