//! Lists and sets of objects: which prior element a configured one continues, and what becomes of the rest.

use simulate_eval::schema::Block;
use simulate_value::{Kind, Step, Type, Value};

use super::{Planner, is_blank_block};
use crate::pack::Effect;
use crate::sdk::member::Member;
use crate::sdk::{PlanRule, equivalent, is_zero};

impl Planner<'_> {
    pub(super) fn list_of_objects(&mut self, member: &Member, schema: &Block, old: &Value, given: &Value) -> Value {
        let facts = &member.facts.inner;
        let (before, after) = (old.elements(), given.elements());
        // The SDK skips a list that reads the same on both sides, but never finds two sets equal in that way.
        let is_comparable = (given.is_wholly_known() || !holds_a_set(old)) && self.has_same_nils(member, old, given);
        if !self.in_set() && is_comparable && self.reads_the_same(member, old, given) {
            return old.clone();
        }
        let is_ignored = match (before, after) {
            ([going], []) => member.lingers(schema, going),
            ([], [coming]) => {
                member.facts.add == Effect::Nothing
                    && member.facts.remove != Effect::Unjudged
                    && is_blank_block(coming)
                    && !self.is_create()
            }
            _ => false,
        };
        let keeps_length = before.len() == after.len() || is_ignored || self.is_ignored(old, given);
        if !keeps_length {
            self.note(member, member.resizing_replaces(after.len() > before.len()));
        }
        let mut planned = Vec::new();
        for index in 0..before.len().max(after.len()) {
            let [old, new] = [before, after].map(|blocks| blocks.get(index).cloned().unwrap_or(Value::NULL));
            planned.push(self.inside(Step::Index(index), |planner| planner.object(schema, facts, &old, &new)));
        }
        planned.truncate(if keeps_length { before.len() } else { after.len() });
        Value::list(schema.ty(), planned)
    }

    pub(super) fn set_of_objects(&mut self, member: &Member, schema: &Block, old: &Value, given: &Value) -> Value {
        let facts = &member.facts.inner;
        let has_blank = given.elements().iter().any(holds_a_blank_block);
        self.findings.has_blank_element |= has_blank;
        let merges = !has_blank || member.has(|plan_rule| matches!(plan_rule, PlanRule::SetHash(..)));
        let mut going: Vec<&Value> = old.elements().iter().collect();
        let mut pairs = Vec::new();
        for new in given.elements() {
            // An element that is read as nil continues no other, which shows only in what the provider computes.
            let is_fresh = !new.is_wholly_known()
                || (schema.attributes.iter().any(|(_, it)| it.computed) && self.is_nil(member, schema, new));
            let position = going.iter().position(|old| !is_fresh && self.is_same_element(member, schema, old, new));
            let is_paired =
                |(old, _): &(Option<&Value>, _)| old.is_some_and(|old| self.is_same_element(member, schema, old, new));
            // Of two elements that read the same, the set keeps one.
            if !(merges && position.is_none() && new.is_wholly_known() && pairs.iter().any(is_paired)) {
                pairs.push((position.map(|position| going.remove(position)), new));
            }
        }
        let is_same = going.is_empty() && pairs.iter().all(|(old, _)| old.is_some());
        // An element that loses its nested blocks, and has nothing else, is not seen to change.
        let is_hollowed = match (&going[..], &pairs[..]) {
            ([old], [(None, new)]) => {
                is_blank_block(new)
                    && self.path.len() == 1
                    && schema.blocks.keys().any(|name| !is_zero(old.get_or_null(name)))
                    && schema.attributes.iter().all(|(name, it)| !it.computed && is_zero(old.get_or_null(name)))
            }
            _ => false,
        };
        if ((is_same || is_hollowed) && !self.in_set()) || self.is_ignored(old, given) {
            return old.clone();
        }
        if pairs.len() != old.elements().len() {
            self.note(member, member.resizing_replaces(pairs.len() > old.elements().len()));
        }
        let outer = self.set_depth;
        self.set_depth = outer.or(Some(self.path.len()));
        let mut planned = Vec::new();
        for old in going {
            // A computed member that was empty outlives its element.
            let remains = self.object(schema, facts, old, &Value::NULL);
            if given.is_wholly_known() && remains.entries().iter().any(|(_, member)| !member.is_known()) {
                planned.push(remains.map_members(|_, member| {
                    if member.is_known() { Value::null(member.ty()) } else { member.clone() }
                }));
            }
        }
        for (old, new) in pairs {
            planned.push(self.object(schema, facts, old.unwrap_or(&Value::NULL), new));
        }
        self.set_depth = outer;
        if planned.len() > 1 {
            planned.retain(|element| element.entries().iter().any(|(_, member)| !member.is_null()));
        }
        Value::set(schema.ty(), planned)
    }

    /// Whether the SDK reads the same from the prior value and from the configuration with its defaults.
    fn reads_the_same(&mut self, member: &Member, old: &Value, given: &Value) -> bool {
        if !given.is_known() {
            // Only text shows that it is unknown; anything else reads as zero.
            return given.ty() != Type::String && !old.is_null() && is_zero(old) && self.path.len() > 1;
        }
        let Some(schema) = (if is_zero(given) { None } else { member.legacy_inner() }) else {
            let default = || member.legacy_default().filter(|_| given.is_null() && !member.is_computed());
            return equivalent(old, &member.rewritten(default().unwrap_or_else(|| given.clone())));
        };
        let (before, after) = (old.elements(), given.elements());
        before.len() == after.len()
            && match given.kind() {
                Kind::Set(_) => {
                    given.is_wholly_known()
                        && after
                            .iter()
                            .all(|new| before.iter().any(|old| self.is_same_element(member, &schema, old, new)))
                }
                _ => before.iter().zip(after).all(|(old, new)| self.is_same_element(member, &schema, old, new)),
            }
    }

    /// A block with no value and no default in it is read as nil, which is not a block of zeros.
    fn is_nil(&mut self, outer: &Member, schema: &Block, block: &Value) -> bool {
        is_blank_block(block)
            && block
                .members()
                .all(|(step, _)| self.in_member(outer, schema, step, |_, member| member.legacy_default().is_none()))
    }

    /// Whether the same blocks are nil on both sides, as far down as lists lead. In a set, no nil is the same.
    fn has_same_nils(&mut self, outer: &Member, old: &Value, given: &Value) -> bool {
        let Some(schema) = outer.inner() else { return true };
        if matches!(given.kind(), Kind::Set(_)) {
            return !given.elements().iter().any(|new| self.is_nil(outer, schema, new));
        }
        old.elements().iter().zip(given.elements()).all(|(old, new)| {
            self.is_nil(outer, schema, new) == old.entries().iter().all(|(_, member)| member.is_null())
                && new.members().filter(|(_, given)| !given.elements().is_empty()).all(|(step, given)| {
                    let before = old.get_or_null(step.name().unwrap_or_default());
                    self.in_member(outer, schema, step, |planner, member| planner.has_same_nils(member, before, given))
                })
        })
    }

    fn in_member<T>(
        &mut self,
        outer: &Member,
        schema: &Block,
        step: Step,
        work: impl FnOnce(&mut Self, &Member) -> T,
    ) -> T {
        let facts = outer.facts.inner.of(step.name().unwrap_or_default());
        self.inside(step, |planner| {
            let member = Member::new(schema, facts, planner.plan_rules, &planner.path);
            work(planner, &member)
        })
    }

    fn is_same_element(&mut self, outer: &Member, schema: &Block, old: &Value, new: &Value) -> bool {
        let identity = outer.plan_rules.iter().find_map(|plan_rule| match plan_rule {
            PlanRule::SetHash(_, names) => Some(*names),
            _ => None,
        });
        new.is_known()
            && new.members().all(|(step, given)| {
                let name = step.name().unwrap_or_default();
                if identity.is_some_and(|names| names.split(' ').all(|other| other != name)) {
                    return true;
                }
                let before = old.get_or_null(name);
                self.in_member(outer, schema, step.clone(), |planner, member| {
                    member.is_read_only()
                        || planner.reads_the_same(member, before, given)
                        || (identity.is_some() && is_same_but_for_form(member, before, given))
                })
            })
    }
}

/// A set that has its own idea of identity also overlooks the order of lists in its elements.
fn is_same_but_for_form(member: &Member, old: &Value, new: &Value) -> bool {
    let (before, after) = (old.elements(), new.elements());
    let times = |all: &[Value], one: &Value| all.iter().filter(|other| *other == one).count();
    let is_reordered = before.len() == after.len() && before.iter().all(|one| times(before, one) == times(after, one));
    if new.ty().is_primitive() { member.means_the_same(old, new) } else { !after.is_empty() && is_reordered }
}

fn holds_a_set(value: &Value) -> bool {
    matches!(value.kind(), Kind::Set(_) | Kind::Null(Type::Set(_))) || value.members().any(|(_, it)| holds_a_set(it))
}

fn holds_a_blank_block(value: &Value) -> bool {
    (matches!(value.kind(), Kind::Object(_)) && is_blank_block(value))
        || value.members().any(|(_, member)| holds_a_blank_block(member))
}
