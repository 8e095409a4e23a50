//! The values that a module's code, its descriptions and its providers suggest for each name.

use indexmap::IndexMap;
use regex_syntax::hir::{Class, Hir, HirKind};
use rustc_hash::FxHashMap;
use simulate_config::Module;
use simulate_provider::Catalog;
use simulate_provider::pack::Rule;
use simulate_syntax::diag::Span;
use simulate_syntax::{BinaryOperator, Expr, ExprKind, Step};
use simulate_value::{Str, Value};

use super::code::{computed_key, steps};
use super::inputs::invented;
use crate::sites::{Code, Role, Site, parts};

const MOST_VALUES: usize = 40;
const MOST_SUBJECTS: usize = 4;
const LONGEST_MATCH: u32 = 64;

#[derive(Clone, Default)]
pub struct Words {
    /// What the code compares it with. For a collection, these are elements or keys.
    pub constants: Vec<Value>,
    /// What the code compares its length with, and their neighbours.
    pub lengths: Vec<usize>,
    /// What callers may well give it.
    pub samples: Vec<Value>,
    /// What examples give it where it has no type, with how deep in its variable that is.
    pub untyped: Vec<(usize, Value)>,
}

impl Words {
    fn compare_with(&mut self, values: &[Value], is_length: bool) {
        match is_length {
            true => add(&mut self.lengths, values.iter().filter_map(|value| usize::try_from(value.as_i64()?).ok())),
            false => add(&mut self.constants, values.iter().cloned()),
        }
    }
}

#[derive(Default)]
pub struct Vocabulary {
    words: FxHashMap<Str, Words>,
    /// Names whose values are made from those of other names, or if the flag is set, from their lengths.
    aliases: Vec<(Str, Vec<Str>, bool)>,
    /// By a block and the code for an object in it.
    records: IndexMap<(Span, String), Record>,
}

/// The keys that are looked for in an object, each with its fallback if that is a flag.
type Record = Vec<(Str, Option<bool>)>;

/// What the names of iterators stand for.
type Bindings = Vec<(Str, Vec<Str>)>;

fn add<T: PartialEq>(all: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for one in more {
        if all.len() < MOST_VALUES && !all.contains(&one) {
            all.push(one);
        }
    }
}

impl Vocabulary {
    pub fn of(&self, name: &str) -> Option<&Words> {
        self.words.get(name)
    }

    pub fn add_sample(&mut self, name: &Str, value: Value) {
        add(&mut self.words.entry(name.clone()).or_default().samples, [value]);
    }

    pub fn add_untyped(&mut self, name: &Str, depth: usize, value: Value) {
        add(&mut self.words.entry(name.clone()).or_default().untyped, [(depth, value)]);
    }

    /// The flags that the code looks for in objects like this untyped one, which lacks them. Each is turned over.
    pub fn switches(&self, object: &Value) -> Vec<(Str, Value)> {
        let is_like = |keys: &&Record| {
            let shared = object.entries().iter().filter(|(name, _)| keys.iter().any(|(key, _)| key == name)).count();
            shared * 2 > object.entries().len()
        };
        let lacking = self.records.values().filter(is_like).flatten().filter(|(key, _)| object.get(key).is_none());
        lacking.filter_map(|(key, fallback)| Some((key.clone(), (!(*fallback)?).into()))).collect()
    }

    /// Notes each `lookup(object, "key", fallback)` and `try(object.key, fallback)`.
    fn read_records(&mut self, site: &Site) {
        for expr in parts(&site.expr) {
            let ExprKind::Call(call) = &*expr.kind else { continue };
            let found = match (&*call.name, &call.arguments[..]) {
                ("lookup", [object, key, ..]) => key.plain_text().map(|key| (object.span.text(), key)),
                ("try", [member, ..]) => {
                    let object = member.span.text().rsplit_once('.').map(|(object, _)| object);
                    object.zip(steps(member).last().and_then(Step::name))
                }
                _ => None,
            };
            let Some((object, key)) = found else { continue };
            let fallback = call.arguments.last().and_then(Expr::literal).and_then(Value::as_bool);
            self.records.entry((site.header.clone(), object.into())).or_default().push((key.clone(), fallback));
        }
    }

    pub fn read(&mut self, code: &Code, catalog: &Catalog) {
        for site in &code.sites {
            let (module, mut bindings) = (&*code.config.modules[site.module].module, Bindings::new());
            for (name, source) in &site.around {
                bindings.push((name.clone(), subjects(source, &bindings)));
            }
            self.visit(&site.expr, module, &mut bindings);
            self.read_records(site);
            let names = subjects(&site.expr, &bindings);
            if let Role::Defines(name) = &site.role {
                self.aliases.push((name.clone(), names.clone(), is_length(&site.expr)));
            }
            let choices = choices(site, module, catalog).unwrap_or_default();
            self.extend(&names, |words| add(&mut words.samples, choices.iter().cloned()));
        }
        for variable in code.config.root().variables.values() {
            let quoted = variable.description.iter().flat_map(|text| text.split(['`', '"']).skip(1).step_by(2));
            let is_word = |word: &&str| !word.contains(' ') && !code.config.root().variables.contains_key(*word);
            let words = quoted.filter(is_word).filter(|word| !["", "true", "false", "null"].contains(word));
            words.for_each(|word| self.add_sample(&variable.name, invented(word)));
        }
        // Twice, for a local value that is passed to a module.
        for (name, sources, is_length) in [self.aliases.clone(), std::mem::take(&mut self.aliases)].concat() {
            let Some(known) = self.words.get(&name).cloned() else { continue };
            self.extend(&sources, |words| {
                words.compare_with(&known.constants, is_length);
                add(&mut words.samples, known.samples.iter().filter(|_| !is_length).cloned());
            });
        }
    }

    fn extend(&mut self, names: &[Str], change: impl Fn(&mut Words)) {
        names.iter().for_each(|name| change(self.words.entry(name.clone()).or_default()));
    }

    /// Notes that `subject` meets the constants in `other`.
    fn meets(&mut self, subject: &Expr, other: &Expr, module: &Module, bindings: &Bindings) {
        let neighbours = |value: Value| match value.as_i64() {
            Some(number) => [0, 1, -1]
                .map(|by| number.saturating_add(by))
                .into_iter()
                .filter(|n| *n >= 0)
                .map(Value::from)
                .collect(),
            None => vec![value],
        };
        let values = Vec::from_iter(constants(other, module, true).into_iter().flat_map(neighbours));
        self.extend(&subjects(subject, bindings), |words| words.compare_with(&values, is_length(subject)));
    }

    fn visit(&mut self, expr: &Expr, module: &Module, bindings: &mut Bindings) {
        use BinaryOperator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let outer = bindings.len();
        match &*expr.kind {
            ExprKind::Binary(Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, left, right) => {
                self.meets(left, right, module, bindings);
                self.meets(right, left, module, bindings);
            }
            ExprKind::Call(call) => match (&*call.name, &call.arguments[..]) {
                ("contains" | "index" | "lookup" | "setsubtract", [all, one, ..]) => {
                    self.meets(one, all, module, bindings);
                    if &*call.name != "lookup" {
                        self.meets(all, one, module, bindings);
                    }
                }
                ("startswith" | "endswith" | "strcontains", [text, part]) => {
                    let is_start = &*call.name == "startswith";
                    let whole = |part: &Str| if is_start { format!("{part}example") } else { format!("example{part}") };
                    let found = part.plain_text().map(whole).map(invented);
                    self.extend(&subjects(text, bindings), |words| add(&mut words.samples, found.clone()));
                }
                ("regex" | "regexall", [pattern, text]) => {
                    let parsed = pattern.plain_text().and_then(|pattern| regex_syntax::parse(pattern).ok());
                    let found = parsed.iter().flat_map(|hir| (0..6).map(|turn| invented(matching(hir, turn))));
                    let found = Vec::from_iter(found.filter(|text| text.as_str() != Some("")));
                    self.extend(&subjects(text, bindings), |words| add(&mut words.samples, found.iter().cloned()));
                }
                _ => {}
            },
            ExprKind::For(each) => {
                let source = subjects(&each.collection, bindings);
                bindings
                    .extend(each.key_name.iter().chain([&each.value_name]).map(|name| (name.clone(), source.clone())));
            }
            _ => steps(expr).iter().filter_map(computed_key).for_each(|key| self.meets(key, expr, module, bindings)),
        }
        simulate_syntax::stack::with_room(|| expr.for_each_child(&mut |child| self.visit(child, module, bindings)));
        bindings.truncate(outer);
    }
}

/// Whether it is a length, or the greatest or least of some.
fn is_length(expr: &Expr) -> bool {
    let ExprKind::Call(call) = &*expr.kind else { return false };
    let is_call_of_length = |inner: &Expr| matches!(&*inner.kind, ExprKind::Call(call) if &*call.name == "length");
    is_call_of_length(expr) || (matches!(&*call.name, "max" | "min") && call.arguments.iter().any(is_call_of_length))
}

/// The last names of the references that give an expression its value.
fn subjects(expr: &Expr, bindings: &Bindings) -> Vec<Str> {
    let (mut found, mut stack) = (Vec::new(), vec![expr]);
    while let Some(expr) = stack.pop() {
        let last =
            steps(expr).iter().rev().find_map(|step| step.name().filter(|name| !["key", "value"].contains(&&***name)));
        match (&*expr.kind, last) {
            (_, Some(name)) => found.push(name.clone()),
            (ExprKind::Reference(reference), None) => {
                found.extend(
                    bindings.iter().rev().find(|(name, _)| *name == reference.root).iter().flat_map(|it| it.1.clone()),
                );
            }
            (ExprKind::Call(call), _) if &*call.name == "lookup" => {
                found.extend(call.arguments.get(1).and_then(Expr::plain_text).cloned());
            }
            (ExprKind::Conditional(_, yes, no), _) => stack.extend([yes, no]),
            (ExprKind::For(each), _) => stack.push(&each.collection),
            (ExprKind::Template(_) | ExprKind::Binary(..) | ExprKind::Object(_), _) => {}
            _ => expr.for_each_child(&mut |child| stack.push(child)),
        }
    }
    found.truncate(MOST_SUBJECTS);
    found
}

/// Of an object its keys, and of anything else its texts and numbers.
fn constants(expr: &Expr, module: &Module, follows: bool) -> Vec<Value> {
    let is_plain = |value: &&Value| value.as_str().is_some() || value.as_i64().is_some();
    let inside = |all: &[Expr]| all.iter().flat_map(|one| constants(one, module, follows)).collect();
    match &*expr.kind {
        ExprKind::Object(entries) => entries.iter().filter_map(|(key, _)| key.literal()).cloned().collect(),
        ExprKind::Tuple(all) => {
            all.iter().flat_map(parts).filter_map(Expr::literal).filter(is_plain).cloned().collect()
        }
        ExprKind::Call(call) if ["concat", "keys", "range", "tomap", "toset"].contains(&&*call.name) => {
            inside(&call.arguments)
        }
        ExprKind::Access(source, _) => constants(source, module, false),
        ExprKind::Reference(reference) if follows && &*reference.root == "local" => {
            let local = reference.steps.first().and_then(|step| module.locals.get(step.name()?));
            local.map(|local| constants(&local.value, module, false)).unwrap_or_default()
        }
        _ => Vec::from_iter(expr.literal().filter(is_plain).cloned()),
    }
}

/// What the provider takes for an argument, if that is a list of words.
fn choices(site: &Site, module: &Module, catalog: &Catalog) -> Option<Vec<Value>> {
    let Role::Argument(position, path) = &site.role else { return None };
    let resource = &module.resources[*position];
    let (pack, _) = catalog.pack(&module.provider_source(&resource.provider.name))?;
    let (known, (last, outer)) = (pack.get(resource.name.mode, &resource.name.type_name)?, path.split_last()?);
    let facts = outer.iter().fold(&*known.facts, |facts, name| &facts.of(name).inner).of(last);
    let words = facts.validators.iter().flat_map(|validator| &validator.0).flat_map(|check| match &check.rule {
        Rule::OneOf { values, .. } => &values[..],
        _ => &[],
    });
    Some(words.filter(|word| !word.is_empty()).map(|word| invented(word.as_str())).collect())
}

/// A text that fits a pattern. Each `turn` takes other alternatives.
fn matching(hir: &Hir, turn: usize) -> String {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => String::new(),
        HirKind::Literal(bytes) => String::from_utf8_lossy(&bytes.0).into(),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |character: &char| class.ranges().iter().any(|it| (it.start()..=it.end()).contains(character));
            let plain = Vec::from_iter(('a'..='z').chain('1'..='9').chain('A'..='Z').filter(has));
            let first = class.ranges().first().map(|range| range.start());
            String::from_iter(plain.get(turn % plain.len().max(1)).copied().or(first))
        }
        HirKind::Repetition(repeated) => {
            let times = repeated.min.max(repeated.max.unwrap_or(3).min(3)).min(LONGEST_MATCH);
            let once = matching(&repeated.sub, turn);
            once.repeat(if once.len() > LONGEST_MATCH as usize { 1 } else { times as usize })
        }
        HirKind::Capture(group) => matching(&group.sub, turn),
        HirKind::Concat(all) => all.iter().map(|one| matching(one, turn)).collect(),
        HirKind::Alternation(all) => matching(&all[turn % all.len()], turn),
    }
}
