//! Why instances are replaced, with each cascade under its root cause.

use indexmap::IndexMap;
use serde::Serialize;
use simulate_value::{Marks, Path, Step, Value};

use super::chain::{Chain, ChainStep, distinct_roots, trail};
use super::trace::{Code, Quarry};
use crate::addr::InstanceAddress;
use crate::eval::brief;
use crate::origin::Cause;
use crate::plan::{Action, Change, Plan, Reason, Walk};
use crate::provider::data_held_by;

/// Instances of one block that are replaced for the same reason. The causes are those of the first.
#[derive(Clone, Debug, Serialize)]
pub struct Replacement {
    pub addresses: Vec<String>,
    /// `cannot_update`, `tainted`, `requested` or `triggered`.
    pub reason: &'static str,
    /// The instance that `replace_triggered_by` fired on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub triggered_by: Option<String>,
    pub causes: Vec<ChangedAttribute>,
    /// The replacements that follow from this one, nearest first. They have no `cascade` of their own.
    pub cascade: Vec<Replacement>,
    #[serde(skip)]
    upstream: Vec<InstanceAddress>,
    #[serde(skip)]
    loses_data: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct ChangedAttribute {
    pub attribute: String,
    /// For display: long values are cut, and sensitive ones are hidden.
    pub before: String,
    pub after: String,
    pub chain: Chain,
    #[serde(skip)]
    upstream: Option<InstanceAddress>,
}

/// An object whose contents do not come back when it is created again.
#[derive(Clone, Debug, Serialize)]
pub struct Loss {
    pub address: String,
    /// Such as `database`.
    pub kind: &'static str,
    pub is_replaced: bool,
}

fn loss(change: &Change) -> Option<Loss> {
    let kind = data_held_by(&change.provider, &change.address.resource.type_name)?;
    (change.action.is_replace() || change.action == Action::Delete).then(|| Loss {
        address: change.address(),
        kind,
        is_replaced: change.action.is_replace(),
    })
}

pub fn losses(plan: &Plan) -> Vec<Loss> {
    plan.changes.iter().filter_map(loss).collect()
}

pub fn explain_replacements(plan: &Plan) -> Vec<Replacement> {
    let graph = plan.walk.graph();
    let kind = |change: &Change| {
        let names: Vec<_> = change.replace_paths.iter().filter_map(|path| path.first().cloned()).collect();
        (graph.find_resource(&(&change.address).into()), change.reason.map(|reason| reason as u8), names)
    };
    // The order of the walk puts each cause before its effects.
    let (mut groups, mut group_of) = (IndexMap::<_, Replacement>::new(), rustc_hash::FxHashMap::default());
    let replaced: Vec<Change> =
        plan.walk.findings.borrow().changes.iter().filter(|change| change.action.is_replace()).cloned().collect();
    for change in &replaced {
        let entry = groups.entry(kind(change));
        group_of.insert(&change.address, entry.index());
        entry
            .or_insert_with(|| Replacement { addresses: Vec::new(), ..explain(&plan.walk, change) })
            .addresses
            .push(change.address());
    }
    let (mut roots, mut root_of) = (Vec::<Replacement>::new(), Vec::<usize>::new());
    for group in groups.into_values() {
        let root = group.upstream.iter().find_map(|address| root_of.get(*group_of.get(address)?).copied());
        root_of.push(root.unwrap_or(roots.len()));
        match root {
            Some(root) => {
                roots[root].loses_data |= group.loses_data;
                roots[root].cascade.push(group);
            }
            None => roots.push(group),
        }
    }
    roots.sort_by_key(|root| (!root.loses_data, std::cmp::Reverse(root.cascade.len())));
    roots
}

pub fn explain(walk: &Walk, change: &Change) -> Replacement {
    let reason = match change.reason {
        Some(Reason::ReplaceBecauseTainted) => "tainted",
        Some(Reason::ReplaceByRequest) => "requested",
        Some(Reason::ReplaceByTriggers) => "triggered",
        _ => "cannot_update",
    };
    let trigger = walk.instance_site(&change.address).filter(|_| reason == "triggered").and_then(|(site, _)| {
        let resource = walk.module_of(site.scope).resources.get(&change.address.resource)?;
        resource.lifecycle.replace_triggered_by.iter().find_map(|expr| walk.trigger_of(site, expr).ok()?)
    });
    let mut paths: Vec<Path> = change.replace_paths.iter().map(|path| visible_part(change, path)).collect();
    paths.dedup();
    let causes: Vec<ChangedAttribute> = paths.iter().map(|path| changed_attribute(walk, change, path)).collect();
    Replacement {
        addresses: vec![change.address()],
        reason,
        triggered_by: trigger.as_ref().map(ToString::to_string),
        upstream: trigger.into_iter().chain(causes.iter().filter_map(|cause| cause.upstream.clone())).collect(),
        causes,
        cascade: Vec::new(),
        loses_data: loss(change).is_some(),
    }
}

/// `path`, cut short where it enters something that is sensitive, unknown or a set.
fn visible_part(change: &Change, path: &Path) -> Path {
    let stops = |value: Option<&Value>| {
        value.is_some_and(|v| v.is_sensitive() || !v.is_known() || matches!(v.ty(), simulate_value::Type::Set(_)))
    };
    let end =
        (1..path.len()).find(|end| stops(change.before.at(&path[..*end])) || stops(change.after.at(&path[..*end])));
    Path(path[..end.unwrap_or(path.len())].to_vec())
}

pub fn changed_attribute(walk: &Walk, change: &Change, path: &Path) -> ChangedAttribute {
    let (before, after) =
        (change.before.at(path).cloned().unwrap_or(Value::NULL), change.after.at(path).cloned().unwrap_or(Value::NULL));
    // A value that is sensitive on either side is a secret on both.
    let secret = (before.deep_marks() | after.deep_marks()).only(Marks::SENSITIVE);
    let shown =
        |value: &Value| if value.is_known() { brief(&value.clone().with_marks(secret)) } else { value.to_string() };
    let attribute = path.to_string().trim_start_matches('.').to_string();
    let (chain, upstream) = source(walk, change, path, &attribute, (&before, &after)).unwrap_or_default();
    ChangedAttribute { attribute, before: shown(&before), after: shown(&after), chain, upstream }
}

/// The chain to what is behind a changed value, and the instance whose own change that is, if any.
fn source(
    walk: &Walk,
    change: &Change,
    path: &Path,
    name: &str,
    (before, after): (&Value, &Value),
) -> Option<(Chain, Option<InstanceAddress>)> {
    let (site, binding) = walk.instance_site(&change.address)?;
    let argument = path.first().and_then(Step::name).filter(|name| binding.form.sets(name));
    let (code, span) = (Code::Argument(site, &binding.form, argument.map(Into::into)), binding.form.span_of(path));
    let address_of = |origin| match &*walk.origins.get(origin)? {
        Cause::Attribute { address, .. } => Some((**address).clone()),
        _ => None,
    };
    let mut roots: Vec<_> = distinct_roots(walk, after).into_iter().map(|(root, _)| (root, address_of(root))).collect();
    roots.retain(|(_, address)| address.as_ref() != Some(&change.address));
    roots.sort_by_key(|(_, address)| {
        !address.as_ref().and_then(|address| walk.change_of(address)).is_some_and(|c| c.action.is_replace())
    });
    if let Some((root, address)) = roots.into_iter().next() {
        let trail = trail(&code, (name, span), after, root);
        let last = trail.hops.last().and_then(|hop| hop.resource.clone()).map(|(address, _)| address);
        return Some((trail.chain, last.or(address)));
    }
    if argument.is_none() {
        return Some((
            Chain(vec![ChainStep::new(
                name,
                span,
                "which this block does not set, so the provider or its configuration decides",
            )]),
            None,
        ));
    }
    let (hops, note) = match code.search(&Changed(walk)) {
        Some(hops) => (hops, "which changes in this plan"),
        None => (edit_behind(&code, first_difference(before, after)), ""),
    };
    let upstream = hops.last().and_then(|hop| hop.resource.clone()).map(|(address, _)| address);
    let mut steps = vec![ChainStep::new(name, span, "")];
    steps.extend(hops.iter().map(|hop| ChainStep::new(&hop.name, &hop.span, "")));
    steps.last_mut()?.note = match note {
        _ if after.deep_marks().has(Marks::MOCKED) => "which rests on built-in mock data".into(),
        "" if upstream.is_none() => "where the new value is set".into(),
        _ => note.into(),
    };
    Some((Chain(steps), upstream))
}

/// With no earlier configuration to compare, this follows the new value, or else the first thing that went into it.
fn edit_behind(code: &Code, new_value: &Value) -> Vec<super::trace::Hop> {
    let direct = code.sources_of(new_value);
    let text = new_value.as_str().unwrap_or_default();
    let is_part = |(_, value): &(_, Value)| value.as_str().is_some_and(|part| !part.is_empty() && text.contains(part));
    let reads = if direct.is_empty() { code.reads() } else { return direct };
    match (reads.iter().filter(|read| is_part(read)).collect::<Vec<_>>().as_slice(), &reads[..]) {
        ([(_, only)], _) | (_, [(_, only)]) => code.sources_of(only),
        _ => Vec::new(),
    }
}

fn first_difference<'v>(before: &Value, after: &'v Value) -> &'v Value {
    let is_new =
        |(step, member): &(Step, &Value)| before.member(step).is_none_or(|old| old.equals(member) != Some(true));
    after
        .members()
        .find(is_new)
        .map_or(after, |(step, member)| first_difference(before.member(&step).unwrap_or(&Value::NULL), member))
}

/// An attribute of another resource that has a new, known value in this plan.
struct Changed<'w>(&'w Walk);

impl Quarry for Changed<'_> {
    fn is_in(&self, _: &Value) -> bool {
        true
    }

    fn is_at(&self, address: &InstanceAddress, path: &Path, value: &Value) -> bool {
        let before = self
            .0
            .change_of(address)
            .filter(|change| !change.before.is_null())
            .and_then(|change| change.before.at(path).cloned());
        value.is_wholly_known() && before.is_some_and(|before| before.equals(value) == Some(false))
    }

    fn enters_resources(&self) -> bool {
        false
    }
}
