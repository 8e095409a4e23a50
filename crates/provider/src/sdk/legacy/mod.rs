//! Planning as resources on the old plugin SDK do it.
//!
//! That SDK compares flattened text, so it does not tell null from empty, and it loses the shape of a list or map
//! that holds an unknown. Whatever it sees no difference in keeps its prior spelling.

mod blocks;

use simulate_eval::schema::Block;
use simulate_value::{Kind, Path, Step, Str, Type, Value};

use super::fields::{equivalent, is_zero};
use super::member::{Findings, Member};
use super::{Edit, PlanRule, PlanRules};
use crate::pack::{BlockFacts, Effect, TypeFacts};
use crate::{PlanRequest, ProviderDiagnostic, ProviderResult};

pub fn plan(learned: &TypeFacts, plan_rules: &PlanRules, request: &PlanRequest) -> ProviderResult<(Value, Findings)> {
    refuse_null_elements(request.config)?;
    let mut planner = Planner {
        request,
        top_facts: &learned.facts,
        plan_rules,
        path: Path::default(),
        set_depth: None,
        inherited: Vec::new(),
        findings: Findings::default(),
    };
    let prior = with_blocks_spelt_out(request.prior);
    let planned = planner.object(&learned.schema.block, &learned.facts, &prior, request.proposed);
    Ok((planned, planner.findings))
}

/// The prior object if `planned` differs from it in nothing that counts. New timeouts alone do not.
pub fn settle(prior: &Value, planned: Value, findings: &Findings) -> Value {
    let is_overlooked = |name: &str| findings.overlooked.iter().any(|step| step.name() == Some(name));
    let has_difference = findings.has_write_only || findings.has_new_zero || findings.has_blank_element;
    let is_idle = |name: &str| (name == "timeouts" && !has_difference) || is_overlooked(name);
    // A write-only value is a difference in every plan, so the SDK never takes a new zero back.
    let is_new_zero =
        |old: &Value, new: &Value| old.is_null() && (new.as_bool().is_some() || new.as_number().is_some());
    let is_same = |(name, new): &(Str, Value)| {
        let old = prior.get_or_null(name);
        is_idle(name) || (equivalent(old, new) && !(findings.has_write_only && is_new_zero(old, new)))
    };
    if !prior.is_null() && planned.entries().iter().all(is_same) { prior.clone() } else { planned }
}

/// The SDK tries to read its own placeholder for an unknown as a duration.
pub fn refuse_unknown_timeouts(config: &Value) -> ProviderResult<()> {
    let Some((name, _)) = config.get_or_null("timeouts").entries().iter().find(|(_, value)| !value.is_known()) else {
        return Ok(());
    };
    let summary = format!(
        r#"Error parsing "{name}" timeout: time: unknown unit "D" in duration "74D93920-ED26-11E3-AC10-0800200C9A66""#
    );
    Err(vec![ProviderDiagnostic::error(summary, "A timeout must be known when the plan is made.")])
}

/// The SDK reads and stores a block with zeros in place of its nulls, unless it has nothing else.
pub fn with_blocks_spelt_out(object: &Value) -> Value {
    object.map_members(|_, member| match member.as_sequence() {
        Some(_) => member.map_members(|_, block| spelt_out(block)),
        None => member.clone(),
    })
}

fn spelt_out(value: &Value) -> Value {
    match value.kind() {
        Kind::Null(Type::String) => "".into(),
        Kind::Null(Type::Number) => 0_i64.into(),
        Kind::Null(Type::Bool) => false.into(),
        Kind::Null(ty) => empty(ty),
        Kind::Object(members) if members.iter().all(|(_, member)| member.is_null()) => value.clone(),
        _ => value.map_members(|_, member| spelt_out(member)),
    }
}

fn refuse_null_elements(config: &Value) -> ProviderResult<()> {
    let mut problems = Vec::new();
    config.visit(&mut |path, value| {
        if value.elements().iter().any(Value::is_null) {
            let detail = "This argument takes no null elements. Remove them, for example with compact().";
            problems.push(ProviderDiagnostic::error("Null value found in list", detail).at(path.clone()));
        }
        true
    });
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

struct Planner<'a> {
    request: &'a PlanRequest<'a>,
    top_facts: &'a BlockFacts,
    plan_rules: &'a PlanRules,
    path: Path,
    /// The length of the path to the outermost set that is being planned. Replace paths end there.
    set_depth: Option<usize>,
    /// The tests of enclosing blocks for edits that are no change.
    inherited: Vec<fn(&Edit) -> bool>,
    findings: Findings,
}

impl Planner<'_> {
    fn is_create(&self) -> bool {
        self.request.prior.is_null()
    }

    fn in_set(&self) -> bool {
        self.set_depth.is_some()
    }

    fn inside<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.0.push(step);
        let result = work(self);
        self.path.0.pop();
        result
    }

    fn note(&mut self, member: &Member, replaces: Option<bool>) {
        if !self.is_create() {
            self.findings.note(member, &self.path[..self.set_depth.unwrap_or(self.path.len())], replaces);
        }
    }

    fn note_change(&mut self, member: &Member, old: &Value, new: &Value) {
        let is_unset = |value: &Value| is_zero(value) && value.as_bool().is_none() && value.as_number().is_none();
        let known = self.findings.recomputed.len();
        self.note(member, member.replaces(old, new, is_unset));
        // What the provider's own code reads of an unknown is empty.
        if (!new.is_known() || is_zero(new)) && is_zero(old) {
            self.findings.recomputed.truncate(known);
        }
    }

    fn is_ignored(&self, old: &Value, new: &Value) -> bool {
        let PlanRequest { prior, config, proposed, .. } = self.request;
        let edit = Edit { path: &self.path, old, new, prior, config, proposed, facts: self.top_facts };
        self.inherited.iter().any(|is_ignored| is_ignored(&edit))
    }

    /// Either object may be null: `old` if the block is new, and `new` if it is going.
    fn object(&mut self, schema: &Block, facts: &BlockFacts, old: &Value, new: &Value) -> Value {
        let shape = if new.is_null() { schema.empty_value() } else { new.clone() };
        let planned = shape.map_members(|step, given| {
            let name = step.name().unwrap_or_default();
            let before = old.get(name).cloned().unwrap_or_else(|| Value::null(given.ty()));
            self.inside(step.clone(), |planner| {
                let member = Member::new(schema, facts.of(name), planner.plan_rules, &planner.path);
                let outer = planner.inherited.len();
                planner.inherited.extend(member.plan_rules.iter().filter_map(|plan_rule| match plan_rule {
                    PlanRule::DiffSuppressIf(_, test) => Some(*test),
                    _ => None,
                }));
                let overlooks = planner.plan_rules.overlooks_ones && member.overlooks_going();
                planner.inherited.extend(overlooks.then_some(goes_from_one_to_none as fn(&Edit) -> bool));
                let planned = planner.member(&member, &before, given);
                planner.inherited.truncate(outer);
                planned
            })
        });
        if !old.is_null() || !is_blank_block(&planned) || self.path.is_empty() {
            return planned;
        }
        // A new block with nothing in it is flattened to nothing, and only a list in a list is restored.
        planned.map_members(|step, member| match member.kind() {
            Kind::List(_) if matches!(self.path.last(), Some(Step::Index(_))) => member.clone(),
            _ if schema.blocks.contains_key(step.name().unwrap_or_default()) => Value::null(member.ty()),
            _ => member.clone(),
        })
    }

    fn member(&mut self, member: &Member, old: &Value, given: &Value) -> Value {
        let ty = given.ty();
        let planned = match ty {
            _ if member.attribute.is_some_and(|attribute| attribute.write_only) => {
                self.findings.has_write_only |= self.request.config.at(&self.path).is_some_and(|it| !it.is_null());
                return Value::null(ty);
            }
            Type::List(_) | Type::Set(_) | Type::Map(_) => self.collection(member, old, given),
            _ if ty.is_primitive() => self.primitive(member, old, given),
            // Only `timeouts` is a lone object, and it is passed through.
            _ => return given.clone(),
        };
        match planned.is_null() {
            true if !given.is_known() => {
                self.findings.overlooked.extend(self.path.first().filter(|_| self.path.len() == 1).cloned());
                plain_unknown(given)
            }
            true if self.is_create()
                && member.is_computed()
                && member.default().is_none_or(|default| !default.is_null()) =>
            {
                Value::unknown(ty)
            }
            true if member.attribute.is_none() => empty(&ty),
            _ => planned,
        }
    }

    fn primitive(&mut self, member: &Member, old: &Value, given: &Value) -> Value {
        let is_text = given.ty() == Type::String;
        let is_blank = |value: &Value| value.is_null() || value.as_str() == Some("");
        let reverts = member.has(|plan_rule| matches!(plan_rule, PlanRule::Reverts(_)))
            && !is_blank(old)
            && self.request.config.at(&self.path).is_some_and(Value::is_null);
        let default = || member.legacy_default().filter(|_| !member.is_computed() || self.is_create() || reverts);
        let new = member.rewritten(if given.is_null() || reverts {
            default().unwrap_or(given.clone())
        } else {
            given.clone()
        });
        let is_required = member.attribute.is_some_and(|attribute| attribute.required);
        let is_spelt_out = is_text && (self.in_set() || is_required || given.as_str() == Some(""));
        let unchanged = || if old.is_null() && is_spelt_out { Value::from("") } else { old.clone() };

        if member.is_computed() && is_blank(&new) {
            let is_fresh = is_blank(old)
                && (self.is_create() || self.in_set())
                && !(old.as_str().is_some() && new.as_str().is_some())
                && member.default().is_none();
            if !is_fresh {
                return unchanged();
            }
            self.note_change(member, old, &Value::unknown(given.ty()));
            return Value::unknown(given.ty());
        }
        let is_removed = new.is_null() && !old.is_null();
        let is_same = *old == new || (is_blank(old) && is_blank(&new)) || (is_removed && is_zero(old));
        if is_same {
            return if is_removed && self.in_set() { new } else { unchanged() };
        }
        let is_respelled = new.is_known() && member.means_the_same(old, &new);
        if is_respelled || (!self.is_create() && member.ignores(old, &new)) || self.is_ignored(old, &new) {
            return if member.is_computed() && old.is_null() { old.clone() } else { unchanged() };
        }
        self.note_change(member, old, &new);
        self.findings.has_new_zero |= old.is_null() && is_zero(&new);
        if new.is_known() { new } else { plain_unknown(&new) }
    }

    fn collection(&mut self, member: &Member, old: &Value, given: &Value) -> Value {
        let ty = given.ty();
        let is_absent = given.is_null() || (member.attribute.is_none() && is_zero(given));
        if member.is_computed() && (is_absent || (is_zero(given) && old.is_null())) {
            return match member.default() {
                Some(default) if self.is_create() && default.is_null() => default,
                _ if old.is_null() && !self.is_ignored(old, given) => {
                    let planned = left_to_provider(member, given);
                    if !planned.is_known() && self.path.len() > 1 {
                        self.note(member, member.block_replaces(true).or(Some(false)));
                    }
                    planned
                }
                _ => old.clone(),
            };
        }
        if member.is_read_only() {
            return old.clone();
        }
        let inner = if is_zero(old) && is_zero(given) { None } else { member.legacy_inner() };
        let is_shapeless = match inner {
            Some(_) => !given.is_known() || given.elements().iter().any(|element| !element.is_known()),
            None => !given.is_wholly_known(),
        };
        if is_shapeless {
            return self.shapeless(member, old, given);
        }
        match (inner, &ty) {
            (Some(inner), Type::Set(_)) => self.set_of_objects(member, &inner, old, given),
            (Some(inner), _) => self.list_of_objects(member, &inner, old, given),
            (None, _) => self.primitives(member, old, given),
        }
    }

    /// A collection that is unknown, or that the SDK takes as unknown because an element is.
    fn shapeless(&mut self, member: &Member, old: &Value, given: &Value) -> Value {
        let unknown = plain_unknown(given);
        let is_overlooked =
            !given.is_known() && member.is_computed() && !is_zero(old) && matches!(given.ty(), Type::Set(_));
        if is_overlooked {
            self.note(member, Some(false));
        }
        if is_overlooked || self.is_ignored(old, &unknown) {
            return old.clone();
        }
        match member.attribute {
            Some(_) => self.note_change(member, old, &unknown),
            None => {
                let by_members =
                    || member.facts.inner.members.values().any(|facts| facts.change == Effect::Replace).then_some(true);
                self.note(member, member.block_replaces(true).or_else(by_members));
            }
        }
        unknown
    }

    fn primitives(&mut self, member: &Member, old: &Value, given: &Value) -> Value {
        let ty = given.ty();
        let new = match ty.element() {
            _ if given.is_null() => empty(&ty),
            Some(element) if matches!(ty, Type::Map(_)) => {
                Value::map(element.clone(), given.entries().iter().filter(|(_, value)| !value.is_null()).cloned())
            }
            _ => given.map_members(|_, element| member.rewritten(element.clone())),
        };
        let same_element = |(step, new): (Step, &Value)| {
            old.member(&step).is_some_and(|old| old == new || member.means_the_same(old, new))
        };
        let is_same = (is_zero(old) && is_zero(&new))
            || (old.length_range() == new.length_range() && new.members().all(same_element));
        if is_same || (given.is_null() && member.ignores(old, given)) || self.is_ignored(old, &new) {
            let is_spelt_out = match ty {
                Type::List(_) => self.in_set() || (!given.is_null() && is_zero(given)),
                Type::Set(_) => self.in_set(),
                _ => false,
            };
            return if old.is_null() && is_spelt_out { empty(&ty) } else { old.clone() };
        }
        self.note_change(member, old, &new);
        new
    }
}

/// The rule that is meant for a block's count is asked about each number inside the block too.
fn goes_from_one_to_none(edit: &Edit) -> bool {
    edit.old.as_i64() == Some(1) && (is_zero(edit.new) || !edit.new.is_known())
}

fn is_blank_block(block: &Value) -> bool {
    block.entries().iter().all(|(_, member)| member.is_null() || member.as_sequence().is_some_and(<[Value]>::is_empty))
}

/// A computed collection with nothing in it. Only an empty list, or `ingress = []` and its like, is taken at its word.
fn left_to_provider(member: &Member, given: &Value) -> Value {
    let is_kept = matches!(given.ty(), Type::List(_)) || member.legacy_inner().is_some();
    if given.is_null() || member.attribute.is_none() || !is_kept { Value::unknown(given.ty()) } else { given.clone() }
}

/// The SDK drops refinements.
fn plain_unknown(value: &Value) -> Value {
    Value::unknown(value.ty()).with_origin(value.first_origin())
}

pub fn empty(ty: &Type) -> Value {
    match ty {
        Type::List(element) => Value::list((**element).clone(), []),
        Type::Set(element) => Value::set((**element).clone(), []),
        Type::Map(element) => Value::map::<Str>((**element).clone(), []),
        _ => Value::null(ty.clone()),
    }
}
