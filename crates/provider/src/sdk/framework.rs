//! Planning as resources on the plugin framework do it: the configuration comes back as it was written.

use simulate_eval::schema::{Block, Nesting};
use simulate_value::{Kind, Path, Step, Value};

use super::fields::is_zero;
use super::member::{Findings, Member};
use super::{PlanRule, PlanRules};
use crate::PlanRequest;
use crate::pack::{BlockFacts, Effect, TypeFacts};
use crate::proposed::could_come_from;

pub fn plan(learned: &TypeFacts, plan_rules: &PlanRules, request: &PlanRequest) -> (Value, Findings) {
    let (schema, facts, prior) = (&learned.schema.block, &learned.facts, request.prior);
    let (keeps_nulls, path, findings) =
        (plan_rules.keeps_nulls && !prior.is_null(), Path::default(), Findings::default());
    let mut planner = Planner { plan_rules, path, is_changing: false, keeps_nulls, findings };
    if !prior.is_null() && planner.fill(schema, facts, prior, request.config) == *prior {
        return (prior.clone(), planner.findings);
    }
    planner.is_changing = true;
    let planned = planner.fill(schema, facts, prior, request.config);
    if !prior.is_null() {
        planner.compare(schema, facts, prior, &planned);
    }
    (planned, planner.findings)
}

struct Planner<'a> {
    plan_rules: &'a PlanRules,
    path: Path,
    /// Once anything changes, computed attributes turn unknown unless the provider pins them.
    is_changing: bool,
    keeps_nulls: bool,
    findings: Findings,
}

impl Planner<'_> {
    /// The configured object with what is not set filled in.
    fn fill(&mut self, schema: &Block, facts: &BlockFacts, prior: &Value, config: &Value) -> Value {
        config.map_members(|step, given| {
            let name = step.name().unwrap_or_default();
            self.path.0.push(step.clone());
            let member = Member::new(schema, facts.of(name), self.plan_rules, &self.path);
            let planned = match (prior.get(name), schema.inner(name)) {
                _ if member.attribute.is_some_and(|attribute| attribute.write_only) => Value::null(given.ty()),
                (old, _) if given.is_null() && member.is_computed() => self.unset(&member, old, given),
                (old, Some((nesting, inner))) => {
                    self.fill_nested(nesting, inner, &member.facts.inner, old.unwrap_or(&Value::NULL), given)
                }
                (Some(old), None) if !old.is_null() && given.is_known() && member.means_the_same(old, given) => {
                    old.clone()
                }
                _ => member.rewritten(given.clone()),
            };
            self.path.0.pop();
            planned
        })
    }

    fn unset(&self, member: &Member, old: Option<&Value>, given: &Value) -> Value {
        let is_recomputed = self.is_changing && member.facts.unknown_on_update && !member.has(PlanRule::pins);
        match (member.default(), old) {
            // A read-only attribute has no default: what a create plans for it is only its first value.
            (Some(default), old) if old.is_none() || !(default.is_null() || member.is_read_only()) => default,
            (_, Some(old)) if !is_recomputed => old.clone(),
            (_, None) if self.keeps_nulls && !is_recomputed && member.facts.change == Effect::Replace => given.clone(),
            _ => Value::unknown(given.ty()),
        }
    }

    fn fill_nested(
        &mut self,
        nesting: Nesting,
        schema: &Block,
        facts: &BlockFacts,
        old: &Value,
        given: &Value,
    ) -> Value {
        if nesting.is_single() {
            return self.fill(schema, facts, old, given);
        }
        let mut unpaired: Vec<&Value> = old.elements().iter().collect();
        given.map_members(|step, element| {
            let before = match nesting {
                Nesting::Set => {
                    let position = unpaired.iter().position(|before| could_come_from(schema, before, element));
                    position.map(|position| unpaired.remove(position))
                }
                _ => old.member(step),
            };
            self.fill(schema, facts, before.unwrap_or(&Value::NULL), element)
        })
    }

    fn compare(&mut self, schema: &Block, facts: &BlockFacts, prior: &Value, planned: &Value) {
        for (step, new) in planned.members() {
            let name = step.name().unwrap_or_default();
            let old = prior.get_or_null(name);
            if old == new || (old.is_null() && new.is_null()) || (name == "timeouts" && self.path.is_empty()) {
                continue;
            }
            self.path.0.push(step.clone());
            let member = Member::new(schema, facts.of(name), self.plan_rules, &self.path);
            match member.inner() {
                Some(inner) if new.is_known() => self.compare_nested(&member, inner, old, new),
                _ => self.findings.note(&member, &self.path, member.replaces(old, new, Value::is_null)),
            }
            self.path.0.pop();
        }
    }

    fn compare_nested(&mut self, member: &Member, schema: &Block, old: &Value, new: &Value) {
        let facts = &member.facts.inner;
        let count = |value: &Value| if is_zero(value) { 0 } else { value.elements().len().max(1) };
        let whole = member.block_replaces(count(new) >= count(old));
        let (known, depth) = (self.findings.requires_replace.len(), self.path.len());
        if new.as_mapping().is_some() && new.ty() == schema.ty() {
            self.compare(schema, facts, old, new);
        } else {
            for (step, element) in new.members() {
                let before = &old.member(&step).cloned().unwrap_or(Value::NULL);
                self.path.0.push(if let Step::Index(_) = step { step.clone() } else { Step::Index(0) });
                self.compare(schema, facts, before, element);
                self.path.0.pop();
            }
        }
        let by_member = self.findings.requires_replace.len() > known;
        // A block that replaces as a whole takes the blame for its members, as does a set, which has no indexes.
        let is_set = matches!(new.kind(), Kind::Set(_));
        let is_whole = whole == Some(true) && (by_member || count(old) != count(new));
        if is_whole || (by_member && is_set) {
            self.findings.requires_replace.truncate(known);
            self.findings.note(member, &self.path[..depth], Some(true));
        } else if count(old) != count(new) {
            self.findings.note(member, &self.path, whole);
        }
    }
}
