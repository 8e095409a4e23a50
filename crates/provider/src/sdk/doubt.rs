//! Edits at the places where a pack says that the provider decides from values, and no rule says how.

use std::cmp::Ordering;

use simulate_syntax::phrases::listed;
use simulate_value::{Kind, Path, Value};

use super::fields::spelling;
use super::{Fields, PlanDraft, PlanRule, PlanRules, equivalent, is_zero, is_zero_block};
use crate::pack::{Decision, Effect, Pair, Place, TypeFacts};

/// No provider replaces for these, though one may not show which members its code looks at.
const LABELS: [&str; 4] = ["tags", "tags_all", "labels", "timeouts"];
const MAX_NAMED: usize = 2;

/// Corrects the draft by the changes that were tried at such places. Rules come after it, and so have the last word.
pub fn guess(places: &[Place], rules: &PlanRules, draft: &mut PlanDraft) {
    for place in places.iter().filter(|place| !place.pairs.is_empty()) {
        let Some((old, new)) = change(draft, &place.member).filter(|_| is_open(draft, rules, &place.member)) else {
            continue;
        };
        if let Some(replaces) = tried(&place.pairs, &old, &new).or_else(|| by_order(&place.pairs, &old, &new)) {
            let path = draft.path_of(&place.member);
            draft.requires_replace.retain(|other| *other != path);
            draft.requires_replace.extend(replaces.then_some(path));
        }
    }
}

/// What the verdict on a finished draft depends on, if it is not sure.
pub fn find(places: &[Place], plan_rules: &[PlanRule], rules: &PlanRules, draft: &PlanDraft) -> Option<String> {
    let says_what_is_unknown = |rule: &PlanRule| rule.pins() || matches!(rule, PlanRule::CustomizeDiff(_));
    let counts = |place: &&Place| match place.decides {
        Decision::Replacement | Decision::Change => !is_settled(place, draft),
        // Most code of this kind does the same for every value, which probing has learned.
        Decision::Unknowns => place.is_seen && !plan_rules.iter().any(says_what_is_unknown),
        // The verdict stands if the plan does.
        Decision::Errors => false,
    };
    let open: Vec<(&Place, &str)> = (places.iter().filter(counts))
        .flat_map(|place| members(place, draft).into_iter().map(move |member| (place, member)))
        .filter(|(_, member)| is_open(draft, rules, member))
        .collect();
    let Some(&(place, member)) = open.first() else { return of_blank_blocks(draft) };

    let is_in_doubt = |path: &Path| {
        let is_about = |member: &str| names(path).zip(member.split('.')).all(|(one, other)| one == other);
        open.iter().any(|(place, member)| place.decides != Decision::Unknowns && is_about(member))
    };
    let is_sure = |path: &Path| !is_in_doubt(path) && draft.prior.at(path) != draft.planned.at(path);
    if draft.requires_replace.iter().any(is_sure) {
        return None;
    }
    let others = place.depends_on.iter().map(String::as_str).filter(|other| *other != member).take(MAX_NAMED);
    let named: Vec<&str> = [member].into_iter().chain(others).collect();
    Some(format!("what the provider makes of the values of {}", listed(&named)))
}

/// Whether a change from one value of an argument to another replaces; `None` if that is not the same for all values.
pub fn replaces(known: &TypeFacts, plan_rules: &[PlanRule], names: &[simulate_value::Str]) -> Option<bool> {
    use PlanRule::*;
    let (last, outer) = names.split_last()?;
    let facts = outer.iter().fold(&*known.facts, |facts, name| &facts.of(name).inner).of(last);
    let path = Path(names.iter().cloned().map(simulate_value::Step::Attribute).collect());
    let (rules, member) = (PlanRules::new(plan_rules).at(&path), names.join("."));
    let is_about =
        |place: &Place| place.member == member || (place.member.is_empty() && place.depends_on.contains(&member));
    let is_by_value = facts.replaces_when.is_some()
        || known.places.iter().any(|place| place.decides == Decision::Replacement && is_about(place));
    let has_last_word = plan_rules.iter().any(|rule| matches!(rule, CustomizeDiff(_)));
    match rules
        .iter()
        .rfind(|rule| matches!(rule, ForceNew(_) | NoForceNew(_) | ForceNewIf(..) | DoubtIf(..) | Decides(_)))
    {
        Some(ForceNew(_)) => Some(true),
        Some(NoForceNew(_)) if !has_last_word => Some(false),
        Some(Decides(_)) if facts.change == Effect::Replace => Some(true),
        None if !is_by_value && matches!(facts.change, Effect::Update | Effect::Replace) => {
            Some(facts.change == Effect::Replace)
        }
        _ => None,
    }
}

/// The old SDK reads a block of only zeros now as absent and now as there, and a provider may do either.
fn of_blank_blocks(draft: &PlanDraft) -> Option<String> {
    fn holds_one(value: &Value) -> bool {
        is_zero_block(value) || value.members().any(|(_, member)| holds_one(member))
    }
    let is_unsure = |path: &Path| {
        let name = names(path).next().unwrap_or_default();
        let [old, new] = [draft.prior, draft.config].map(|side| side.get_or_null(name));
        let (is_resized, has_one) =
            (old.length_range() != new.length_range(), |side: &Value| side.elements().iter().any(is_zero_block));
        match old.kind() {
            Kind::Set(_) => has_one(old) || holds_one(new) || (!is_resized && holds_one(old)),
            _ => is_resized && has_one(old) != has_one(new),
        }
    };
    let mut causes = draft.requires_replace.iter().filter(|path| draft.prior.at(path) != draft.planned.at(path));
    let first = causes.clone().next().filter(|_| draft.is_legacy && !draft.is_create() && causes.all(is_unsure))?;
    Some(format!("whether the provider takes an empty {} for none", names(first).next()?))
}

fn names(path: &Path) -> impl Iterator<Item = &str> {
    path.iter().filter_map(|step| step.name())
}

/// The members whose edit a place is about.
fn members<'a>(place: &'a Place, draft: &'a PlanDraft) -> Vec<&'a str> {
    let is_argument = |name: &&str| draft.schema.attributes.get(*name).is_none_or(|it| it.optional || it.required);
    let mut members: Vec<&str> = match (place.member.as_str(), &place.depends_on[..]) {
        ("", []) => draft.changed_members().filter(is_argument).collect(),
        ("", read) => read.iter().map(String::as_str).collect(),
        (member, _) => vec![member],
    };
    members.retain(|member| !LABELS.contains(member));
    members
}

/// Whether the member is edited, with no rule for it.
fn is_open(draft: &PlanDraft, rules: &PlanRules, member: &str) -> bool {
    let [old, new] = [draft.prior, &draft.planned].map(|object| {
        let mut values = values_at(object, member);
        values.retain(|value| if draft.is_legacy { !is_zero(value) } else { !value.is_null() });
        values
    });
    let is_same = |(old, new): (&&Value, &&Value)| if draft.is_legacy { equivalent(old, new) } else { old == new };
    let is_edited = old.len() != new.len() || !old.iter().zip(&new).all(is_same);
    // What is unknown and not set is the effect of another edit.
    let is_effect =
        new.iter().any(|value| !value.is_known()) && values_at(draft.config, member).iter().all(|it| it.is_null());
    !draft.is_create() && is_edited && !is_effect && !rules.covers(&draft.path_of(member))
}

/// A member's value in each of the blocks around it. An unknown block stands for all that is in it.
fn values_at<'a>(object: &'a Value, member: &str) -> Vec<&'a Value> {
    let inside = |value: &'a Value, name: &str| match value.kind() {
        Kind::Unknown(_) => vec![value],
        Kind::Object(_) => Vec::from_iter(value.get(name)),
        _ => value.members().map(|(_, block)| block.get(name).unwrap_or(block)).collect(),
    };
    member.split('.').fold(vec![object], |values, name| values.into_iter().flat_map(|it| inside(it, name)).collect())
}

/// The old and the new text of a primitive that is set on both sides.
fn change(draft: &PlanDraft, member: &str) -> Option<(String, String)> {
    let is_single = |object| values_at(object, member).len() == 1;
    let [old, new] = [draft.prior.field(member), draft.field(member)].map(spelling);
    (is_single(draft.prior) && is_single(&draft.planned) && !old.is_empty() && !new.is_empty()).then_some((old, new))
}

/// Whether this very change was tried, at a place whose code reads nothing else. The framework's does not show that.
fn is_settled(place: &Place, draft: &PlanDraft) -> bool {
    let is_tried = |(old, new): (String, String)| tried(&place.pairs, &old, &new).is_some();
    draft.is_legacy && place.depends_on.is_empty() && change(draft, &place.member).is_some_and(is_tried)
}

fn tried(pairs: &[Pair], old: &str, new: &str) -> Option<bool> {
    pairs.iter().find(|pair| pair.from == old && pair.to == new).map(|pair| pair.replaces)
}

/// The verdict that all the tried numbers or versions had when they went the same way.
fn by_order(pairs: &[Pair], old: &str, new: &str) -> Option<bool> {
    let way = order(old, new)?;
    let mut alike = pairs.iter().filter(|pair| order(&pair.from, &pair.to) == Some(way)).map(|pair| pair.replaces);
    alike.next().filter(|first| alike.all(|other| other == *first))
}

fn order(old: &str, new: &str) -> Option<Ordering> {
    let numbers = |text: &str| -> Vec<u64> { text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect() };
    let (old, new) = (numbers(old), numbers(new));
    (!old.is_empty() && !new.is_empty()).then(|| old.cmp(&new))
}
