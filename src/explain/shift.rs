//! Items that move up or down a list under `count`, and the `for_each` that would hold them still.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use simulate_value::Value;

use super::fixes::FixEdit;
use super::lints::indexed_lists;
use super::moves::{MoveAdvice, verified};
use super::pairing::Pair;
use super::trial::{Edit, Trial};
use crate::addr::{Key, ModuleInstance};
use crate::config::Address;
use crate::diag::Span;
use crate::eval::Evaluator;
use crate::graph::{Graph, Item, NodeId};
use crate::plan::Plan;
use crate::syntax::{Body, Expr, parse_file};

/// Each one takes a plan of its own.
const MOST_SHIFTS: usize = 4;

pub fn shift_advice(plan: &Plan, trial: &Trial, pairs: &[Pair]) -> Vec<MoveAdvice> {
    // For each block, the old index of each new one.
    let mut shifts = IndexMap::<Address, BTreeMap<usize, usize>>::new();
    for (block, old, new) in pairs.iter().filter_map(shifted_block) {
        shifts.entry(block).or_default().entry(new).or_insert(old);
    }
    shifts.iter().take(MOST_SHIFTS).filter_map(|(block, moved)| advise(plan, trial, block, moved)).collect()
}

/// The resource or module whose index is all that differs between the two addresses, with both indexes.
fn shifted_block(pair: &Pair) -> Option<(Address, usize, usize)> {
    let (mut from, mut to) = (Address::from(&pair.from), Address::from(&pair.to));
    if from.resource == to.resource {
        (from.resource, to.resource) = (None, None);
        while from.modules.last()? == to.modules.last()? {
            from.modules.pop();
            to.modules.pop();
        }
    }
    let (Key::Index(old), Key::Index(new)) = (from.last_key().clone(), to.last_key().clone()) else { return None };
    let block = from.with_last_key(Key::None);
    (block == to.with_last_key(Key::None)).then_some((block, old, new))
}

fn advise(plan: &Plan, trial: &Trial, block: &Address, moved: &BTreeMap<usize, usize>) -> Option<MoveAdvice> {
    let (walk, graph) = (&plan.walk, plan.walk.graph());
    let calls = if block.resource.is_some() { &block.modules[..] } else { block.modules.split_last()?.1 };
    let scope = walk.find_scope(&ModuleInstance(calls.into()))?;
    let node = match &block.resource {
        Some(_) => graph.find_resource(block)?,
        None => graph.id(
            walk.scopes[scope].module,
            Item::Call(walk.module_of(scope).calls.get_index_of(&block.modules.last()?.0)?),
        ),
    };
    let site = walk.site(scope);
    let evaluate = |expr: &Expr| Evaluator::new(&walk.runtime, &site).try_evaluate(expr);
    let count = graph.repeat(node)?.argument()?.1;
    let length = usize::try_from(evaluate(count)?.as_i64()?).ok()?;
    let uses = indexed_lists(graph, node);
    let (list, (attribute, keys)) = uses.iter().find_map(|(_, list)| {
        Some((list.span.text(), stable_keys(&evaluate(list)?).filter(|(_, keys)| keys.len() == length)?))
    })?;
    let (for_each, key) = match &attribute {
        Some(name) => (format!("{{ for item in {list} : item.{name} => item }}"), format!("item.{name}")),
        None => (format!("toset({list})"), "item".into()),
    };
    let mut edits: Vec<Edit> = vec![(whole_argument(&count.span, "count")?, format!("for_each = {for_each}"))];
    edits.extend(
        uses.iter().filter(|(_, other)| other.span.text() == list).map(|(span, _)| (span.clone(), "each.value".into())),
    );
    let is_loose =
        |expr: &&Expr| expr.span.text() == "count.index" && !edits.iter().any(|(span, _)| span.contains(&expr.span));
    let loose: Vec<&Expr> = graph.instance_references(node).into_iter().filter(is_loose).collect();
    edits.extend(loose.into_iter().map(|expr| (expr.span.clone(), format!("index({list}, each.value)"))));
    let name = graph.declaration(node).0;
    edits.extend(
        uses_of(graph, node, &name).into_iter().map(|span| (span, format!("[for item in {list} : {name}[{key}]]"))),
    );
    let (taken, stored) = (moved.values().collect::<BTreeSet<_>>(), stored_indexes(plan, block));
    let old_index = |new: usize| {
        moved.get(&new).copied().or(Some(new).filter(|same| stored.contains(same) && !taken.contains(same)))
    };
    let moves = keys
        .into_iter()
        .enumerate()
        .filter_map(|(new, key)| Some((block.with_last_key(Key::Index(old_index(new)?)), block.with_last_key(key))));
    let (moved_blocks, objects_spared) = verified(plan, trial, &edits, &moves.collect::<Vec<_>>())?;
    let (new, old) = moved.first_key_value()?;
    let description = format!(
        "The items of {block} have shifted: what was [{old}] is now [{new}]. count knows an object only by its position, so each later one is changed into its neighbour. Key them by value, and move the objects:"
    );
    Some(MoveAdvice {
        kind: "shift",
        description,
        edits: edits.iter().map(FixEdit::of).collect(),
        moved_blocks,
        objects_spared,
    })
}

fn stored_indexes(plan: &Plan, block: &Address) -> BTreeSet<usize> {
    let index = |address: &crate::addr::InstanceAddress| match if block.resource.is_some() {
        &address.key
    } else {
        &address.module.0.get(block.modules.len() - 1)?.1
    } {
        Key::Index(index) => Some(*index),
        _ => None,
    };
    plan.prior.instances.keys().filter(|address| block.contains(address)).filter_map(index).collect()
}

/// A distinct key for each item: the item itself, or else an attribute of it, which is then named.
fn stable_keys(list: &Value) -> Option<(Option<String>, Vec<Key>)> {
    let keys_by = |attribute: Option<&str>| {
        let key = |item: &Value| attribute.map_or(item, |name| item.get_or_null(name)).as_shared_str().cloned();
        let keys: Vec<_> = list.elements().iter().map(key).collect::<Option<_>>()?;
        (keys.iter().collect::<BTreeSet<_>>().len() == keys.len())
            .then(|| (attribute.map(String::from), keys.into_iter().map(Key::Name).collect()))
    };
    let attributes = list
        .elements()
        .first()?
        .entries()
        .iter()
        .map(|(name, _)| &**name)
        .filter(|name| crate::syntax::is_identifier(name));
    let found = [None, Some("name")].into_iter().chain(attributes.map(Some)).find_map(keys_by);
    found.filter(|_| !list.deep_marks().has(simulate_value::Marks::SENSITIVE))
}

/// From an argument's name to the end of its value.
fn whole_argument(value: &Span, name: &str) -> Option<Span> {
    Some(Span::new(value.source(), value.source().text()[..value.start().byte].rfind(name)?, value.end().byte))
}

/// Where other blocks of the module use the block `name` as a list.
fn uses_of(graph: &Graph, node: NodeId, name: &str) -> Vec<Span> {
    fn collect(body: &Body, name: &str, found: &mut Vec<Span>) {
        let values = body
            .arguments
            .iter()
            .filter(|a| !matches!(&*a.name, "depends_on" | "replace_triggered_by" | "from" | "to"));
        for reference in values.flat_map(|argument| argument.value.references()) {
            if reference
                .span
                .text()
                .strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']))
            {
                found.push(reference.span.part(0, name.len()));
            }
        }
        body.blocks.iter().for_each(|block| collect(&block.body, name, found));
    }
    let module = graph.node(node).module;
    let declarations =
        (0..graph.node_count()).filter(|id| graph.node(*id).module == module).filter_map(|id| graph.declaration(id).1);
    let files: BTreeMap<&str, &Span> = declarations.map(|span| (span.file(), span)).collect();
    let mut found = Vec::new();
    files.values().for_each(|span| collect(&parse_file(span.source(), &mut Vec::new()), name, &mut found));
    found
}
