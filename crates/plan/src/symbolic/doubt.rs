//! Whether a change is certain, or only possible, and then what it depends on.

use simulate_config::state::{Simulated, StoredObject};
use simulate_eval::addr::InstanceAddress;
use simulate_eval::brief;
use simulate_eval::origin::Cause;
use simulate_value::{Kind, Marks, Path, Step, Value};

use super::difference::{Difference, Judge, is_dynamic_block};
use crate::graph::{Item, NodeId};
use crate::resource::Instance;
use crate::walk::Walker;
use crate::walk_output::WalkOutput;
use crate::{NodeValue, Repetition, ScopeId};

const MOCK_INSTANCES: &str = "mock data, which decides what instances there are";
/// A shorter text turns up inside others by chance.
const SHORTEST_INVENTED: usize = 8;

pub fn of_presence(presence: &Value) -> String {
    format!("{}, which decides what instances there are", brief(presence))
}

impl Walker {
    /// What it depends on whether a value that waits for apply is really unknown.
    pub(crate) fn doubt_of_unknown(&self, value: &Value, out: &WalkOutput) -> Option<String> {
        let roots = self.origins.roots(value);
        let (lacking, waiting): (Vec<_>, Vec<_>) =
            roots.iter().map(|(_, cause)| cause).partition(|cause| cause.is_not_simulated());
        let of_root = |cause: &Cause| {
            let Cause::Attribute { address, path, .. } = cause else { return None };
            let change = &out.changes[*out.change_positions.get(&**address)?];
            // Terraform would know its type, and so whether what `try` is given fails.
            let lacks_type = || change.after.has_symbols() && change.after.at(path).is_some_and(Value::is_untyped);
            match &change.doubt {
                Some(_) => Some(format!("whether {address} changes")),
                None => lacks_type().then(|| format!("the type of what {address} is given")),
            }
        };
        let of_all = waiting.into_iter().map(|cause| of_root(cause)).collect::<Option<Vec<_>>>();
        (of_all.and_then(|all| all.into_iter().next()))
            .or_else(|| lacking.first()?.root_name())
            .or_else(|| value.has_symbols().then(|| "a value that simulate lacks".into()))
    }

    /// On either side of `-from`.
    pub(super) fn lacks_values(&self) -> bool {
        self.earlier_premises().is_some_and(|earlier| earlier.lacks_values) || self.origins.has_not_simulated()
    }

    /// Whether a text holds an id that a mock apply made up.
    fn is_invented(&self, text: &str) -> bool {
        let invented = self.invented_ids.get_or_init(|| {
            let ids = |object: &StoredObject| {
                let names = object.simulated.invented_paths.iter().filter_map(|path| path.first()?.name());
                let names = names.filter(|name| matches!(*name, "id" | "arn") || name.ends_with("_id"));
                Vec::from_iter(names.filter_map(|name| Some(object.attributes[name].as_str()?.to_string())))
            };
            let objects = self.request.prior.instances.values().flat_map(|stored| &stored.current);
            objects.flat_map(ids).filter(|id| id.len() >= SHORTEST_INVENTED).collect()
        });
        let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
        let arns = text.split('"').flat_map(|arn| [arn, arn.trim_end_matches(['*', '/', ':'])]);
        !invented.is_empty() && words.chain(arns).any(|part| invented.contains(part))
    }

    /// A set has the marks of all its elements, so there the mark alone does not tell which texts are mock data.
    fn is_mock_answer(&self, text: &Value) -> bool {
        let is_given = |answer: &Value| answer.entries().iter().any(|(_, given)| given.as_str() == text.as_str());
        text.marks().has(Marks::MOCKED)
            && text.as_str().is_some_and(|text| text.len() >= SHORTEST_INVENTED)
            && self.earlier_premises().is_some_and(|earlier| earlier.answers.values().any(is_given))
    }

    /// What it depends on whether an object that the configuration no longer has is destroyed.
    pub(crate) fn doubt_of_removal(
        &self,
        node: Option<NodeId>,
        address: &InstanceAddress,
        stored: &Simulated,
    ) -> Option<String> {
        let of_sibling = |sibling: &Repetition| match &sibling.when {
            Some(when) if sibling.key.is_symbolic() => Some(of_presence(when)),
            _ => self.is_guessed(sibling, stored.keeps_symbols).then(|| MOCK_INSTANCES.to_string()),
        };
        let of_siblings = || {
            let mut scope = ScopeId::ROOT;
            for (name, key) in address.module.0.iter() {
                let call = self.module_of(scope).calls.get_index_of(name)?;
                let Some(child) = self.child_scope(scope, call, key) else {
                    let NodeValue::Call(children) = self.node_value(scope, Item::Call(call))? else { return None };
                    return children.iter().find_map(|child| of_sibling(&self.scopes[*child].repetition));
                };
                scope = child;
            }
            let NodeValue::Resource { instances, .. } = self.node_value(scope, self.graph().node(node?).item)? else {
                return None;
            };
            // A symbolic key sorts last, and all the keys of a block have the same marks.
            instances.as_ref()?.last().and_then(of_sibling)
        };
        let was_mocked = || (stored.is_key_mocked && node.is_some()).then(|| MOCK_INSTANCES.to_string());
        stored.presence.as_ref().map(of_presence).or_else(of_siblings).or_else(was_mocked)
    }

    /// Whether an instance comes of mock data that state does not rest on as well.
    fn is_guessed(&self, repetition: &Repetition, is_state_mocked: bool) -> bool {
        repetition.index.marks().has(if is_state_mocked { Marks::REASKED } else { Marks::MOCKED })
    }
}

impl Instance<'_> {
    pub fn presence(&self) -> Option<Value> {
        self.walker.presence(self.context.scope, self.context.repetition)
    }

    pub fn doubt_of_presence(&self) -> Option<String> {
        self.presence().as_ref().map(of_presence)
    }

    /// What it depends on whether an instance that state lacks is created.
    pub fn doubt_of_creation(&self) -> Option<String> {
        let (walker, prior) = (self.walker, &self.walker.request.prior);
        let stored = walker.stored.get(&Some(self.node)).map_or(&[][..], Vec::as_slice);
        let of_siblings = || {
            let symbolic = walker.stored_symbolic.get(&self.node);
            let sibling = &prior.current(symbolic.or(stored.first())?)?.simulated;
            let mut enclosing = walker.enclosing(self.context.scope, self.context.repetition);
            match &sibling.presence {
                Some(presence) if symbolic.is_some() => Some(of_presence(presence)),
                _ => enclosing
                    .any(|one| walker.is_guessed(one, sibling.keeps_symbols))
                    .then(|| MOCK_INSTANCES.to_string()),
            }
        };
        let of_earlier_side = || {
            let address = self.address.to_string();
            let holds_it = |block: &&String| {
                address.strip_prefix(*block).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            };
            let block = walker.earlier_premises()?.blocks.keys().find(holds_it)?;
            Some(format!("what {block} made on the earlier side, where it could not be planned"))
        };
        self.doubt_of_presence().or_else(of_siblings).or_else(of_earlier_side)
    }

    /// A change may be no more than what the provider's own upgrade of old state would undo.
    pub fn doubt_of_upgrade(&self) -> Option<String> {
        let version = self.walker.request.prior.current(&self.address)?.schema_version;
        let is_known = self.provider.knows_upgrade(&self.resource.name.type_name, version);
        (!is_known).then(|| format!("how the provider upgrades state from schema version {version}"))
    }

    /// What it depends on whether a `dynamic` block repeats over unknown elements of a set, which may be fewer once known.
    fn doubt_of_repeats(&self, name: &str, out: &WalkOutput) -> Option<String> {
        let blocks = self.binding.body.blocks.iter().filter(|block| out.has_possible_changes && &*block.name == name);
        let collections = blocks
            .filter_map(|block| self.walker.evaluator(&self.context).try_evaluate(&block.dynamic.as_ref()?.for_each));
        let mut open = collections
            .filter(|set| matches!(set.kind(), Kind::Set(elements) if elements.len() > 1) && !set.is_determined());
        open.find_map(|set| self.walker.doubt_of_unknown(&set, out))
    }

    /// What it depends on whether `before` becomes `after`, or if `forcing` has paths, whether that replaces it.
    pub fn doubt_of_edit(
        &self,
        config: &Value,
        [before, after]: [&Value; 2],
        forcing: &[Path],
        out: &WalkOutput,
    ) -> Option<String> {
        let walker = self.walker;
        let stored = walker.request.prior.current(&self.address);
        let invented =
            stored.iter().flat_map(|object| &object.simulated.invented_paths).map(|path| (path.clone(), Marks::MOCKED));
        let before = &before.with_marked_paths(&Vec::from_iter(invented));
        let is_own = |unknown: &Value| {
            let cause = unknown.first_origin().and_then(|origin| walker.origins.get(origin));
            matches!(cause.as_deref(), Some(Cause::Attribute { address, .. }) if *address == self.address)
        };
        let of_unknown = |unknown: &Value| match is_own(unknown) {
            true => Difference::None,
            false => walker.doubt_of_unknown(unknown, out).map_or(Difference::Certain, Difference::Possible),
        };
        let is_invented =
            |text: &Value| walker.is_invented(text.as_str().unwrap_or_default()) || walker.is_mock_answer(text);
        let judge = Judge { of_unknown: &of_unknown, is_invented: &is_invented };
        let at = |path: &[Step]| {
            let with_outer_marks = |whole: &Value| {
                path.iter()
                    .try_fold(whole.clone(), |value, step| Some(value.member(step)?.clone().with_marks(value.marks())))
            };
            let (old, new) =
                with_outer_marks(before).or((path.len() == 1).then_some(Value::NULL)).zip(with_outer_marks(after))?;
            let written = &config.at(path).cloned().unwrap_or(Value::NULL);
            Some(match judge.compare(&old, &new) {
                // The provider has made something else of the argument, such as its hash.
                Difference::Certain
                    if written.has_symbols() && !new.has_symbols() && !old.is_null() && written.is_symbol() =>
                {
                    Difference::Possible(brief(&written.clone().with_marks(new.marks())))
                }
                // The provider does not keep what tells of blocks that may not be there, if they wait for apply.
                Difference::Certain if !written.is_determined() && written.elements().iter().any(is_dynamic_block) => {
                    judge.compare(&old, written)
                }
                // Where any type will do, a set of symbols comes back from the provider as a tuple.
                Difference::Certain if matches!((written.kind(), new.kind()), (Kind::Set(_), Kind::Tuple(_))) => {
                    judge.compare(&old, written)
                }
                Difference::Certain if let Some(doubt) = self.doubt_of_repeats(path.first()?.name()?, out) => {
                    Difference::Possible(doubt)
                }
                Difference::None if self.may_differ_in_type(path.first()?.name()?, &old, &new) => {
                    Difference::Possible(format!("the type of {}", brief(&new)))
                }
                Difference::None if !new.is_determined() && !written.is_null() => judge.compare(&old, written),
                found => found,
            })
        };
        let of_attributes = |is_written: bool| {
            let attributes = &self.binding.schema.block.attributes;
            let is_computed =
                |name: &str| config.get_or_null(name).is_null() && attributes.get(name).is_some_and(|one| one.computed);
            // With no pack, an object lists only what is set.
            let removed = before.entries().iter().filter(|(name, _)| after.get(name).is_none());
            let names = after.entries().iter().chain(removed).map(|(name, _)| name);
            Difference::of_all(names.filter(|name| is_computed(name) != is_written).map(|name| {
                at(&Path::attribute(name.clone()))
                    .unwrap_or_else(|| judge.compare(before.get_or_null(name), after.get_or_null(name)))
            }))
        };
        // What the provider computes follows from what is written, if any of that differs.
        let of_whole = || {
            Some(of_attributes(true)).filter(|found| *found != Difference::None).unwrap_or_else(|| of_attributes(false))
        };
        let of_path = |path: &Path| at(path).or_else(|| at(&path[..path.len().min(1)])).unwrap_or(Difference::Certain);
        let found = Some(Difference::of_all(forcing.iter().map(of_path))).filter(|found| *found != Difference::None);
        match found.unwrap_or_else(of_whole) {
            Difference::Possible(doubt) => Some(doubt),
            // What is left is a change in what is sensitive.
            Difference::None => (before.entries().iter().chain(after.entries()))
                .find(|(_, blocks)| blocks.elements().iter().any(is_dynamic_block))
                .map(|(name, _)| format!("whether there is any {name} block")),
            Difference::Certain => None,
        }
    }
}
