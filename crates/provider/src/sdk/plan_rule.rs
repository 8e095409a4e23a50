//! `PlanRule`: the hand-written counterparts of the SDK's `ForceNew`, `DiffSuppressFunc`, `StateFunc` and the like.

use simulate_value::{Path, Value};

use super::{Fields, PlanDraft, is_zero};
use crate::pack::BlockFacts;

/// Members of a type, with spaces between them. Each is a dotted path without indexes, such as `route.gateway_id`.
pub type Names = &'static str;

/// Something that a type does and that probing cannot learn. It wins over the pack's facts.
#[derive(Clone, Copy)]
pub enum PlanRule {
    /// The planned text is this function of the configured text.
    StateFunc(Names, fn(&str) -> String),
    /// Going from the first text to the second is no change. Unset text is empty.
    DiffSuppress(Names, fn(&str, &str) -> bool),
    /// The edit is no change. For a block, it is asked about the number of blocks and about each member.
    DiffSuppressIf(Names, fn(&Edit) -> bool),
    /// Removing the block empties it but leaves it there.
    KeepEmptyBlock(Names),
    /// The default, written as `tostring` would.
    Default(Names, &'static str),
    /// From this value alone, it is no change if it becomes unset or unknown.
    UnsetMeans(Names, &'static str),
    /// A computed member that would force replacement stays null in a block that an update adds.
    KeepNulls,
    /// In a block whose removal is no change, neither is a number that goes from one to none.
    OverlookOnes,
    /// It is computed, and yet goes back to its default when it is no longer set.
    Reverts(Names),
    /// The provider fills it in, though the schema does not say so.
    Computed(Names),
    /// Every change forces replacement.
    ForceNew(Names),
    /// No change to it or inside it forces replacement, unless an [`PlanRule::CustomizeDiff`] says so.
    NoForceNew(Names),
    /// A change to it forces replacement if the test holds, and otherwise does not.
    ForceNewIf(Names, fn(&Change) -> bool),
    /// What a change to it does depends on this, which cannot be known offline. It is planned as an update.
    DoubtIf(Names, &'static str),
    /// The block forces replacement only through its members.
    ForceNewByMembers(Names),
    /// Elements of this set are the same if they agree on the members that follow.
    SetHash(Names, Names),
    /// Changes to other members do not make it unknown, unless an [`PlanRule::CustomizeDiff`] says so.
    UseStateForUnknown(Names),
    /// The first members are unknown in an update of one of the second, and in no other.
    ComputedIf(Names, Names),
    /// The plan fails with this summary if the test holds.
    RejectIf(fn(&PlanDraft) -> bool, &'static str),
    /// Has the last word on the plan.
    CustomizeDiff(fn(&mut PlanDraft)),
    /// What the provider makes of these members, and of all in them, depends on values, and the type's rules say how.
    Decides(Names),
}

impl PlanRule {
    fn names(&self) -> Names {
        use PlanRule::*;
        match self {
            StateFunc(names, _)
            | DiffSuppress(names, _)
            | DiffSuppressIf(names, _)
            | Default(names, _)
            | UnsetMeans(names, _)
            | ForceNewIf(names, _)
            | ComputedIf(names, _)
            | DoubtIf(names, _)
            | SetHash(names, _) => names,
            ForceNewByMembers(names)
            | KeepEmptyBlock(names)
            | Computed(names)
            | Reverts(names)
            | ForceNew(names)
            | NoForceNew(names)
            | Decides(names)
            | UseStateForUnknown(names) => names,
            CustomizeDiff(_) | RejectIf(..) | KeepNulls | OverlookOnes => "",
        }
    }

    /// Whether it also holds for all that is inside its members.
    fn reaches_inside(&self) -> bool {
        matches!(self, PlanRule::NoForceNew(_) | PlanRule::Decides(_))
    }

    /// Whether the pack's word on when its members turn unknown is set aside.
    pub(super) fn pins(&self) -> bool {
        matches!(self, PlanRule::UseStateForUnknown(_) | PlanRule::ComputedIf(..))
    }

    /// Does the rule's part, if it has one, once every member is planned.
    pub(super) fn finish(&self, draft: &mut PlanDraft) {
        match *self {
            PlanRule::ForceNewIf(names, test) if !draft.is_create() => {
                for name in names.split_ascii_whitespace() {
                    let holds = test(&Change { old: draft.prior.field(name), new: draft.field(name), draft });
                    draft.replace_if(name, holds);
                }
            }
            PlanRule::ComputedIf(names, causes) if draft.updates(causes) => draft.recompute(names),
            PlanRule::DoubtIf(names, subject) if draft.updates(names) => draft.doubt(subject),
            PlanRule::RejectIf(test, summary) if test(draft) => draft.reject(summary),
            PlanRule::CustomizeDiff(adjust) => adjust(draft),
            _ => {}
        }
    }
}

/// A type's plan rules, by the members that they are about.
pub struct PlanRules {
    named: Vec<Named>,
    pub(super) keeps_nulls: bool,
    pub(super) overlooks_ones: bool,
}

struct Named {
    /// The top-level member, which tells most others apart at once.
    first: &'static str,
    path: &'static str,
    plan_rule: PlanRule,
}

impl PlanRules {
    pub(super) fn new(plan_rules: &[PlanRule]) -> PlanRules {
        let named = |&plan_rule: &PlanRule| {
            let first = |path: &'static str| path.split(['.']).next().unwrap_or(path);
            plan_rule.names().split_ascii_whitespace().map(move |path| Named { first: first(path), path, plan_rule })
        };
        PlanRules {
            named: plan_rules.iter().flat_map(named).collect(),
            keeps_nulls: plan_rules.iter().any(|plan_rule| matches!(plan_rule, PlanRule::KeepNulls)),
            overlooks_ones: plan_rules.iter().any(|plan_rule| matches!(plan_rule, PlanRule::OverlookOnes)),
        }
    }

    /// Those about the member at `path`.
    pub(super) fn at(&self, path: &Path) -> Vec<PlanRule> {
        let steps = || path.iter().filter_map(|step| step.name());
        let first = steps().next().unwrap_or_default();
        let leads_here = |Named { path, plan_rule, .. }: &&Named| {
            let depth = if plan_rule.reaches_inside() { path.split('.').count() } else { usize::MAX };
            path.split('.').eq(steps().take(depth))
        };
        self.named.iter().filter(|named| named.first == first).filter(leads_here).map(|named| named.plan_rule).collect()
    }

    /// Whether a rule says when a change to the member at `path` forces replacement, so that the pack's doubts are moot.
    pub fn covers(&self, path: &Path) -> bool {
        use PlanRule::*;
        self.at(path)
            .iter()
            .any(|rule| matches!(rule, ForceNew(_) | NoForceNew(_) | ForceNewIf(..) | DoubtIf(..) | Decides(_)))
    }
}

/// One member's prior and planned values. As [`Fields`], it reads the whole planned resource.
pub struct Change<'a> {
    pub old: &'a Value,
    pub new: &'a Value,
    pub draft: &'a PlanDraft<'a>,
}

impl Change<'_> {
    /// The old and the new text, each empty if it is unset or unknown.
    pub fn texts(&self) -> (&str, &str) {
        (self.old.as_str().unwrap_or_default(), self.new.as_str().unwrap_or_default())
    }

    pub fn shrinks(&self) -> bool {
        self.new.as_i64().unwrap_or_default() < self.old.as_i64().unwrap_or_default()
    }

    /// Whether the number of its elements changes.
    pub fn resizes(&self) -> bool {
        self.old.elements().len() != self.new.elements().len()
    }

    pub fn was_set(&self) -> bool {
        !is_zero(self.old)
    }

    /// Whether it had a value and now reads as empty, as an unknown does.
    pub fn is_cleared(&self) -> bool {
        self.was_set() && (is_zero(self.new) || !self.new.is_known())
    }
}

impl Fields for Change<'_> {
    fn field(&self, name: &str) -> &Value {
        self.draft.field(name)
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

    /// Whether an existing object gets this text where it had none.
    pub fn spells_out(&self, text: &str) -> bool {
        !self.is_create() && is_zero(self.old) && self.new.as_str() == Some(text)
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
