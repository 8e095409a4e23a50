//! An id, ARN or name of one kind of thing where another is needed.

use simulate_value::Path;

use super::table::{TABLE, Wanted, is_arn};
use crate::addr::Mode;
use crate::foresight::{Field, Finding, Rule, Survey};
use crate::provider::aws::arn::Arn;

/// A message suggests at most this many objects, from among this many.
const MOST_SUGGESTIONS: usize = 3;
const MOST_SEARCHED: usize = 2000;

pub const RULES: &[Rule] = &[Rule {
    name: "wrong-kind",
    title: "wrong kind of id, ARN or name",
    constraint: "An argument that refers to another object takes one kind of identifier.",
    source: "each action's parameters",
    check: wrong_kinds,
}];

fn wrong_kinds<'s>(survey: &'s Survey<'s>) -> Vec<Finding<'s>> {
    let mut findings = Vec::new();
    for object in survey.objects().filter(Field::is_changing) {
        for (argument, wanted) in object.arguments(|names| TABLE.wanted(object.type_name(), names)) {
            if argument.is_changing() {
                let subject = argument.names().join(".");
                findings.extend(argument.items().iter().find_map(|item| check(survey, item, &subject, wanted)));
            }
        }
    }
    findings
}

/// What a value is, when that is not what is wanted.
struct Given<'s> {
    kind: &'static str,
    source: Option<(Field<'s>, Path)>,
}

/// The finding about one value, if it is sure to be of none of the wanted kinds.
pub fn check<'s>(survey: &'s Survey<'s>, value: &Field<'s>, subject: &str, wanted: Wanted) -> Option<Finding<'s>> {
    let Given { kind, source } = mismatch(survey, value, wanted)?;
    let needed = wanted.kinds().map(with_article).collect::<Vec<_>>().join(" or ");
    let passed = source.as_ref().map_or_else(|| value.to_string(), |(object, path)| format!("{object}{path}"));
    let given = match (&source, kind) {
        (Some((object, _)), "ARN") => format!("the ARN of an {}", object.type_name()),
        _ => with_article(kind),
    };
    let fix = fix(survey, value, wanted, kind, source.map(|(object, _)| object));
    Some(value.fails(format!("{subject} needs {needed}, and is given {passed}, which is {given}.{fix}")).traced())
}

/// For an argument that another narrows to one of its kinds. What is of none of them has been reported already.
pub fn check_narrowed<'s>(survey: &'s Survey<'s>, argument: &Field<'s>, kind: &'static str) -> Option<Finding<'s>> {
    let names = argument.names();
    let is_reported =
        || TABLE.wanted(argument.type_name(), &names).and_then(|any| mismatch(survey, argument, any)).is_some();
    check(survey, argument, &names.join("."), Wanted::of(kind)).filter(|_| !is_reported())
}

fn mismatch<'s>(survey: &Survey, value: &Field<'s>, wanted: Wanted) -> Option<Given<'s>> {
    // Objects of different kinds may well share a name.
    if value.holders().any(|(_, held)| wanted.takes(held.kind)) {
        return None;
    }
    if let Some(text) = value.text() {
        if wanted.takes_shape(text) {
            return None;
        }
        let is_held = value.holders().next().is_some();
        let kind = match Arn::parse(text) {
            Some(_) => Some(TABLE.kind_by_shape(text).unwrap_or("ARN")),
            None if wanted.takes_names() => None,
            None => TABLE.kind_by_shape(text),
        };
        match kind {
            Some(kind) => return Some(Given { kind, source: is_held.then(|| value.traced_source()).flatten() }),
            None if !is_held => return None,
            None => {}
        }
    } else if let Some(parts) = value.template_parts() {
        // What follows may make another ARN of an ARN, but none of an id or a name.
        let given = from_source(parts.first()?).filter(|given| !is_arn(given.kind));
        return given.filter(|_| wanted.kinds().all(is_arn));
    }
    let given = from_source(value)?;
    let is_possible = match (&given.source, given.kind) {
        (Some((object, _)), "ARN") => wanted.may_take_arn_of(object.type_name()),
        (_, kind) => wanted.takes(kind) || (wanted.takes_names() && !is_arn(kind) && !survey.is_complete()),
    };
    (!is_possible).then_some(given)
}

fn from_source<'s>(value: &Field<'s>) -> Option<Given<'s>> {
    let is_worth_tracing = value.text().is_none() || value.holders().next().is_some();
    let (object, path) = is_worth_tracing.then(|| value.traced_source())??;
    let [attribute] = &path[..] else { return None };
    let attribute = attribute.name()?;
    // The `id` of a data source is not always that of the resource.
    if object.address().resource.mode != Mode::Managed && attribute != "arn" {
        return None;
    }
    let listed = object.identifiers().iter().find(|identifier| identifier.attribute == attribute);
    let kind = listed.map(|identifier| identifier.kind).or((attribute == "arn").then_some("ARN"))?;
    Some(Given { kind, source: Some((object, path)) })
}

fn fix(survey: &Survey, value: &Field, wanted: Wanted, given: &str, source: Option<Field>) -> String {
    let reference = |object: &Field| {
        let identifier = object.identifiers().iter().find(|identifier| wanted.takes(identifier.kind));
        let attribute = identifier.map(|identifier| identifier.attribute)?;
        let address = object.address();
        Some(match address.module == value.address().module {
            true => format!("{}{}.{attribute}", address.resource, address.key),
            false => format!("{address}.{attribute}"),
        })
    };
    let advice = wanted.advice.map(|advice| format!(" {advice}")).unwrap_or_default();
    let is_about = |object: &&Field| {
        object.identifiers().iter().all(|own| !wanted.takes(own.kind) || !own.attribute.contains("default_"))
    };
    if let Some(own) = source.as_ref().filter(is_about).and_then(reference) {
        return format!(" Use {own}.{advice}");
    }
    let names = value.names();
    let takes_given = |sibling: &&str| {
        let path = [names.split_last().map_or(&[][..], |(_, blocks)| blocks), &[*sibling]].concat();
        TABLE.wanted(value.type_name(), &path).is_some_and(|other| other.kinds().any(|kind| kind == given))
    };
    let sibling = value.sibling_names().into_iter().find(takes_given);
    let sibling =
        sibling.map(|name| format!(" The argument for {} is {name}.", with_article(given))).unwrap_or_default();
    let mut candidates: Vec<Field> =
        survey.objects().take(MOST_SEARCHED).filter(|object| object.address() != value.address()).collect();
    candidates.sort_by_key(|object| object.address().module != value.address().module);
    let candidates: Vec<String> =
        candidates.iter().filter(is_about).filter_map(reference).take(MOST_SUGGESTIONS).collect();
    match candidates.is_empty() || wanted.kinds == "ARN" {
        true => format!("{sibling}{advice}"),
        false => format!(" Did you mean {}?{sibling}{advice}", candidates.join(" or ")),
    }
}

fn with_article(kind: &str) -> String {
    let is_vowel = kind.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I']) || kind.starts_with("HTTP");
    format!("{} {kind}", if is_vowel { "an" } else { "a" })
}
