//! One provider's objects as they will be after the plan, and which of them each id stands for.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use simulate_value::Value;

use super::reveal::Revealer;
use super::{Field, Finding, Identity, Knowledge};
use crate::addr::{InstanceAddress, Mode};
use crate::diag::Span;
use crate::eval::Evaluator;
use crate::plan::{Action, Change, GuessKind, Plan};

/// An attribute by which others refer to an object. Those of one object with the same kind hold the same value.
#[derive(Clone, Copy)]
pub struct Identifier {
    pub attribute: &'static str,
    pub kind: &'static str,
}

/// The objects of one type that have some value as one of their identifiers.
pub(super) struct Holder {
    /// The position of the first among the plan's changes.
    pub change: usize,
    pub identifier: Identifier,
    pub is_only: bool,
}

pub struct Survey<'p> {
    pub(super) plan: &'p Plan,
    pub(super) knowledge: &'static Knowledge,
    pub(super) revealer: Revealer<'p>,
    /// Positions among the plan's changes, here and in `by_type`.
    objects: Vec<usize>,
    by_type: FxHashMap<&'p str, Vec<usize>>,
    pub(super) holders: FxHashMap<Identity, Vec<Holder>>,
    /// Unknown identifiers that will equal another, as a role's id does its name.
    pub(super) synonyms: FxHashMap<Identity, Identity>,
    /// How often each expression has been traced.
    pub(super) traces: RefCell<FxHashMap<Span, usize>>,
    provider_configs: RefCell<FxHashMap<usize, Value>>,
    is_complete: OnceCell<bool>,
}

impl<'p> Survey<'p> {
    /// `None` if the plan creates and updates nothing of this provider.
    pub(super) fn new(plan: &'p Plan, knowledge: &'static Knowledge) -> Option<Survey<'p>> {
        let remains = |position: &usize| {
            let change = &plan.changes[*position];
            &*change.provider.name == knowledge.provider
                && change.address.resource.mode == Mode::Managed
                && !change.config.is_null()
        };
        let objects: Vec<usize> = (0..plan.changes.len()).filter(remains).collect();
        objects.iter().find(|position| plan.changes[**position].action != Action::NoOp)?;
        let mut by_type = FxHashMap::<_, Vec<_>>::default();
        for position in &objects {
            let type_name = (knowledge.usual_type)(&plan.changes[*position].address.resource.type_name);
            by_type.entry(type_name).or_default().push(*position);
        }
        let (holders, synonyms, traces, provider_configs, is_complete) = Default::default();
        let revealer = Revealer::new(&plan.walk.origins);
        let mut survey = Survey {
            plan,
            knowledge,
            revealer,
            objects,
            by_type,
            holders,
            synonyms,
            traces,
            provider_configs,
            is_complete,
        };
        survey.synonyms = survey.find_synonyms();
        survey.holders = survey.find_holders();
        Some(survey)
    }

    fn find_synonyms(&self) -> FxHashMap<Identity, Identity> {
        let mut synonyms = FxHashMap::default();
        for object in self.objects() {
            let identifiers = object.identifiers();
            for (position, later) in identifiers.iter().enumerate() {
                let Some(first) = identifiers[..position].iter().find(|first| first.kind == later.kind) else {
                    continue;
                };
                let pair = object.get(later.attribute).identity().zip(object.get(first.attribute).identity());
                synonyms.extend(pair.filter(|(later, _)| matches!(later, Identity::Attribute(_))));
            }
        }
        synonyms
    }

    fn find_holders(&self) -> FxHashMap<Identity, Vec<Holder>> {
        let mut holders = FxHashMap::<_, Vec<Holder>>::default();
        for &change in &self.objects {
            let object = self.object(change);
            for &identifier in object.identifiers() {
                let Some(identity) = object.get(identifier.attribute).identity() else { continue };
                let others = holders.entry(identity).or_default();
                let is_alike = |other: &&mut Holder| {
                    other.identifier.kind == identifier.kind
                        && self.object(other.change).type_name() == object.type_name()
                };
                match others.iter_mut().find(is_alike) {
                    Some(other) => other.is_only &= other.change == change,
                    None => others.push(Holder { change, identifier, is_only: true }),
                }
            }
        }
        holders
    }

    pub(super) fn object(&self, position: usize) -> Field<'_> {
        Field::whole(self, &self.plan.changes[position])
    }

    /// The managed objects that will exist, in address order.
    pub fn objects(&self) -> impl Iterator<Item = Field<'_>> {
        self.objects.iter().map(|position| self.object(*position))
    }

    /// Those of some types, whose names are separated by spaces.
    pub fn all<'s>(&'s self, types: &'s str) -> impl Iterator<Item = Field<'s>> {
        types.split(' ').filter_map(|name| self.by_type.get(name)).flatten().map(|position| self.object(*position))
    }

    /// What `check` finds in each object of these types that is created or updated.
    pub fn each<'s, Found: IntoIterator<Item = Finding<'s>>>(
        &'s self,
        types: &'s str,
        check: impl FnMut(Field<'s>) -> Found,
    ) -> Vec<Finding<'s>> {
        self.all(types).filter(Field::is_changing).flat_map(check).collect()
    }

    /// The object at an address, which may be a data source that is read during apply.
    pub(super) fn at(&self, address: &InstanceAddress) -> Option<Field<'_>> {
        let position = self.plan.changes.partition_point(|change| change.address < *address);
        self.plan.changes.get(position).filter(|change| change.address == *address).map(|_| self.object(position))
    }

    /// Whether the plan has every object of the configuration, so that a rule may rest on one being absent.
    pub fn is_complete(&self) -> bool {
        let is_unjudged = || self.plan.guesses.iter().any(|guess| guess.kind == GuessKind::NotJudged);
        *self.is_complete.get_or_init(|| !self.plan.is_targeted && !is_unjudged())
    }

    /// The provider block that an object belongs to; null if there is none.
    pub(super) fn provider_config(&self, change: &Change) -> Value {
        let (walk, graph) = (&self.plan.walk, self.plan.walk.graph());
        let binding = graph.find_resource(&(&change.address).into()).and_then(|id| graph.node(id).binding.as_ref());
        let Some(binding) = binding else { return Value::dynamic() };
        let decode = || {
            let slot = &graph.providers[binding.provider];
            let Some(form) = &slot.form else { return Value::NULL };
            let scope = walk.scopes_by_module[graph.node(slot.node).module].first();
            let decoded = scope.and_then(|scope| form.decode(&mut Evaluator::new(&walk.runtime, &walk.site(*scope))));
            decoded.unwrap_or_else(Value::dynamic)
        };
        self.provider_configs.borrow_mut().entry(binding.provider).or_insert_with(decode).clone()
    }
}
