//! The vocabulary of hand-written rules.

use simulate_value::{Path, Value};

use super::{Draft, Fields};
use crate::provider::pack::BlockFacts;

/// Members of a type, with spaces between them. Each is a dotted path without indexes, such as `route.gateway_id`.
pub type Names = &'static str;

/// Something that a type does and that probing cannot learn. It wins over the pack's facts.
#[derive(Clone, Copy)]
pub enum Habit {
    /// The planned text is this function of the configured text.
    Rewrites(Names, fn(&str) -> String),
    /// Going from the first text to the second is no change. Unset text is empty.
    Same(Names, fn(&str, &str) -> bool),
    /// The edit is no change. For a block, it is asked about the number of blocks and about each member.
    IgnoredIf(Names, fn(&Edit) -> bool),
    /// Removing the block empties it but leaves it there.
    Lingers(Names),
    /// The default, written as `tostring` would.
    DefaultsTo(Names, &'static str),
    /// The provider fills it in, though the schema does not say so.
    Computed(Names),
    /// Every change forces replacement.
    Replaces(Names),
    /// No change to it or inside it forces replacement, unless an [`Habit::Adjust`] says so.
    InPlace(Names),
    /// The block forces replacement only through its members.
    BlamesMembers(Names),
    /// Elements of this set are the same if they agree on the members that follow.
    Identity(Names, Names),
    /// Changes to other members do not make it unknown, unless an [`Habit::Adjust`] says so.
    Steady(Names),
    /// Has the last word on the plan.
    Adjust(fn(&mut Draft)),
}

impl Habit {
    fn names(&self) -> Names {
        use Habit::*;
        match self {
            Rewrites(names, _) | Same(names, _) | IgnoredIf(names, _) | DefaultsTo(names, _) | Identity(names, _) => {
                names
            }
            BlamesMembers(names) | Lingers(names) | Computed(names) | Replaces(names) | InPlace(names)
            | Steady(names) => names,
            Adjust(_) => "",
        }
    }
}

/// A type's habits, by the members that they are about.
pub struct Habits(Vec<Named>);

struct Named {
    /// The top-level member, which tells most others apart at once.
    first: &'static str,
    path: &'static str,
    habit: Habit,
}

impl Habits {
    pub(super) fn new(habits: &[Habit]) -> Habits {
        let named = |&habit: &Habit| {
            let first = |path: &'static str| path.split(['.']).next().unwrap_or(path);
            habit.names().split_ascii_whitespace().map(move |path| Named { first: first(path), path, habit })
        };
        Habits(habits.iter().flat_map(named).collect())
    }

    /// Those about the member at `path`.
    pub(super) fn at(&self, path: &Path) -> Vec<Habit> {
        let steps = || path.iter().filter_map(|step| step.name());
        let first = steps().next().unwrap_or_default();
        let leads_here = |Named { path, habit, .. }: &&Named| {
            let depth = if matches!(habit, Habit::InPlace(_)) { path.split('.').count() } else { usize::MAX };
            path.split('.').eq(steps().take(depth))
        };
        self.0.iter().filter(|named| named.first == first).filter(leads_here).map(|named| named.habit).collect()
    }
}

/// A difference between the prior state and the configuration. As [`Fields`], it reads the whole resource.
pub struct Edit<'a> {
    pub path: &'a Path,
    pub old: &'a Value,
    pub new: &'a Value,
    /// The whole prior object; null for a create.
    pub prior: &'a Value,
    pub config: &'a Value,
    pub(super) proposed: &'a Value,
    pub(super) facts: &'a BlockFacts,
}

impl Edit<'_> {
    pub fn is_create(&self) -> bool {
        self.prior.is_null()
    }

    /// The configured block that the first `steps` of the path lead to, or else the prior one.
    pub fn enclosing(&self, steps: usize) -> &Value {
        let path = self.path.get(..steps).unwrap_or_default();
        self.proposed.at(path).or_else(|| self.prior.at(path)).unwrap_or(self.old)
    }
}

/// What is not configured reads as its default, or else as its prior value.
impl Fields for Edit<'_> {
    fn field(&self, name: &str) -> &Value {
        match self.proposed.field(name) {
            unset if unset.is_null() => self.facts.of(name).default.as_ref().unwrap_or_else(|| self.prior.field(name)),
            value => value,
        }
    }
}
