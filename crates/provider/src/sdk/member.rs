//! One attribute or nested block, with all that the schema, the pack and the rules say of it.

use std::borrow::Cow;
use std::sync::Arc;

use simulate_eval::schema::{Attribute, Block};
use simulate_value::{Kind, Path, Step, Str, Type, Value, convert};

use super::fields::{is_zero, is_zero_block, spelling};
use super::{PlanRule, PlanRules, json_text, policy};
use crate::pack::{Difference, Direction, Effect, Facts, Rewrite};

pub struct Member<'a> {
    /// `None` for a block.
    pub attribute: Option<&'a Attribute>,
    pub facts: &'a Facts,
    pub plan_rules: Vec<PlanRule>,
    inner: Option<&'a Arc<Block>>,
    /// Whether it is a block of which there is always exactly one.
    is_fixed: bool,
}

impl<'a> Member<'a> {
    /// The member of `schema` that `path` ends in.
    pub fn new(schema: &'a Block, facts: &'a Facts, plan_rules: &PlanRules, path: &Path) -> Member<'a> {
        let name = path.last().and_then(|step| step.name()).unwrap_or_default();
        let attribute = schema.attributes.get(name);
        Member {
            attribute,
            facts,
            plan_rules: plan_rules.at(path),
            is_fixed: schema.blocks.get(name).is_some_and(|nested| (nested.min_items, nested.max_items) == (1, 1)),
            inner: match attribute {
                Some(attribute) => attribute.nested.as_ref().map(|nested| &nested.block),
                None => schema.blocks.get(name).map(|nested| &nested.block),
            },
        }
    }

    pub fn has(&self, is_wanted: fn(&PlanRule) -> bool) -> bool {
        self.plan_rules.iter().any(is_wanted)
    }

    pub fn is_computed(&self) -> bool {
        self.attribute.map_or(self.facts.computed_block, |attribute| attribute.computed)
            || self.facts.default.as_ref().is_some_and(|default| !default.is_known())
            || self.has(|plan_rule| matches!(plan_rule, PlanRule::Computed(_)))
    }

    pub fn is_read_only(&self) -> bool {
        self.attribute.is_some_and(|attribute| !attribute.optional && !attribute.required)
    }

    /// The schema of the objects inside, if they have one.
    pub fn inner(&self) -> Option<&'a Arc<Block>> {
        self.inner
    }

    /// The same, but the old SDK also treats a list or set of objects as blocks.
    pub fn legacy_inner(&self) -> Option<Arc<Block>> {
        let from_type = || match self.attribute?.ty.element()? {
            Type::Object(object) => {
                let members = object.attributes().iter();
                Some(Arc::new(Block::new(
                    members.map(|(name, ty)| (name.clone(), Attribute::optional(ty.clone()))),
                    [],
                )))
            }
            _ => None,
        };
        self.inner.cloned().or_else(from_type)
    }

    pub fn default(&self) -> Option<Value> {
        let by_rule = self.plan_rules.iter().find_map(|plan_rule| match plan_rule {
            PlanRule::Default(_, text) => convert(&Value::from(*text), &self.attribute?.ty).ok(),
            _ => None,
        });
        by_rule.or_else(|| self.facts.default.clone().filter(Value::is_known))
    }

    /// The old SDK plans empty text for whatever is unset in a set, which is no default.
    pub fn legacy_default(&self) -> Option<Value> {
        self.default().filter(|default| {
            default.as_str() != Some("") || self.has(|plan_rule| matches!(plan_rule, PlanRule::Default(..)))
        })
    }

    /// Whether the old SDK plans nothing for this edit of a primitive.
    pub fn ignores(&self, old: &Value, new: &Value) -> bool {
        let facts = self.facts;
        let is_as_unset = |rule: &PlanRule| matches!(rule, PlanRule::UnsetMeans(_, text) if spelling(old) == *text);
        if (new.is_null() || !new.is_known()) && self.plan_rules.iter().any(is_as_unset) {
            return true;
        }
        let is_plain = !self.is_computed() && self.default().is_none() && self.ruling().is_none();
        let effect = match new.kind() {
            Kind::Unknown(_) if self.has(|rule| matches!(rule, PlanRule::UnsetMeans(..))) => return false,
            // A flag that is true by default was probed from false, which an unknown reads as.
            Kind::Unknown(_) if !is_zero(old) && old.as_bool().is_none() => facts.to_unknown,
            Kind::Null(_) if is_plain => facts.remove,
            _ if new.ty() == Type::String && is_plain && is_zero(old) && facts.remove != Effect::Nothing => facts.add,
            _ => Effect::Unjudged,
        };
        // If changing it did nothing either, the probe was in a mode where the member does not count.
        let is_live = matches!(facts.change, Effect::Update | Effect::Replace);
        effect == Effect::Nothing && is_live
    }

    /// Whether the old SDK leaves this block in place when it is no longer configured.
    pub fn lingers(&self, schema: &Block, block: &Value) -> bool {
        // No configuration can have given this, so the provider put it in state, and will not mind its absence.
        let is_filler = schema.attributes.values().any(|attribute| attribute.required && attribute.ty == Type::String)
            && is_zero_block(block);
        self.has(|plan_rule| matches!(plan_rule, PlanRule::KeepEmptyBlock(_)))
            || self.outlasts_removal()
            || (is_filler && self.facts.remove != Effect::Replace)
    }

    fn outlasts_removal(&self) -> bool {
        self.facts.remove == Effect::Nothing && self.facts.add != Effect::Nothing
    }

    /// Whether the block has the usual rule that takes its going for no change.
    pub fn overlooks_going(&self) -> bool {
        self.attribute.is_none() && !self.facts.computed_block && self.outlasts_removal()
    }

    /// The configured value as the provider stores it.
    pub fn rewritten(&self, value: Value) -> Value {
        let Some(text) = value.as_str() else { return value };
        let by_rule = self.plan_rules.iter().find_map(|plan_rule| match plan_rule {
            PlanRule::StateFunc(_, rewrite) => Some(rewrite(text)),
            _ => None,
        });
        let by_fact = || match self.facts.rewrite? {
            Rewrite::Lowercase => Some(text.to_lowercase()),
            Rewrite::Uppercase => Some(text.to_uppercase()),
            Rewrite::SortedJson => Some(json_text::sorted(text)),
            Rewrite::VersionFirstJson => Some(json_text::version_first(text)),
            Rewrite::Other => None,
        };
        by_rule.or_else(by_fact).map_or(value, Value::from)
    }

    /// Whether two known primitives are spellings of one value.
    pub fn means_the_same(&self, old: &Value, new: &Value) -> bool {
        let text = |value| Value::as_str(value).map_or_else(|| Cow::Owned(spelling(value)), Cow::Borrowed);
        let by_rule = self.plan_rules.iter().find_map(|plan_rule| match plan_rule {
            PlanRule::DiffSuppress(_, same) => Some(same(&text(old), &text(new))),
            _ => None,
        });
        by_rule.unwrap_or_else(|| {
            self.facts.ignores.iter().any(|difference| match difference {
                Difference::Case => text(old).eq_ignore_ascii_case(&text(new)),
                Difference::JsonLayout => json_text::same(&text(old), &text(new)),
                Difference::PolicyForm => policy::same(&text(old), &text(new)),
            })
        })
    }

    /// Whether going from `old` to a different `new` forces replacement; `None` if nothing tells.
    pub fn replaces(&self, old: &Value, new: &Value, is_unset: fn(&Value) -> bool) -> Option<bool> {
        let facts = self.facts;
        let closest = match (is_unset(old), is_unset(new), &facts.replaces_when) {
            (true, _, Some(_)) if !new.is_known() => Effect::Update,
            _ if !new.is_known() => facts.to_unknown,
            (true, false, _) => facts.add,
            (false, true, _) => facts.remove,
            (.., Some(direction)) => return self.ruling().or(Some(goes(direction, old, new))),
            _ => facts.change,
        };
        self.ruling().or_else(|| first_verdict(&[closest, facts.change, facts.add, facts.to_unknown, facts.remove]))
    }

    /// Whether a block forces replacement by itself, rather than through its members.
    pub fn block_replaces(&self, grows: bool) -> Option<bool> {
        let (facts, ruling) = (self.facts, self.ruling());
        let (closest, other) = if grows { (facts.add, facts.remove) } else { (facts.remove, facts.add) };
        let is_innocent = self.has(|plan_rule| matches!(plan_rule, PlanRule::ForceNewByMembers(_)));
        ruling.or(is_innocent.then_some(false)).or_else(|| first_verdict(&[closest, other, facts.to_unknown]))
    }

    /// The same for a known number of blocks. One that is always there comes and goes with its parent, which tells.
    pub fn resizing_replaces(&self, grows: bool) -> Option<bool> {
        self.block_replaces(grows).or(self.is_fixed.then_some(false))
    }

    fn ruling(&self) -> Option<bool> {
        self.plan_rules.iter().find_map(|plan_rule| match plan_rule {
            PlanRule::ForceNew(_) => Some(true),
            PlanRule::NoForceNew(_) | PlanRule::ForceNewIf(..) | PlanRule::DoubtIf(..) => Some(false),
            _ => None,
        })
    }
}

fn first_verdict(effects: &[Effect]) -> Option<bool> {
    effects.iter().find_map(|effect| match effect {
        Effect::Replace => Some(true),
        Effect::Update => Some(false),
        Effect::Nothing | Effect::Unjudged => None,
    })
}

fn goes(direction: &Direction, old: &Value, new: &Value) -> bool {
    match direction {
        Direction::Decrease => new.as_number() < old.as_number(),
        Direction::Increase => new.as_number() > old.as_number(),
        Direction::Between { from, to } => spelling(old) == *from && spelling(new) == *to,
    }
}

/// What planning a type's members has found so far.
#[derive(Default)]
pub struct Findings {
    pub requires_replace: Vec<Path>,
    /// The top-level members in which something changed that may or may not force replacement.
    pub unjudged: Vec<Path>,
    /// Top-level attributes that the changes leave to be known after apply.
    pub recomputed: Vec<Str>,
    /// Top-level attributes that are unknown, though that is no change.
    pub overlooked: Vec<Step>,
    /// Three differences that the old SDK sees, and that are no change by themselves.
    pub has_blank_element: bool,
    pub has_write_only: bool,
    pub has_new_zero: bool,
}

impl Findings {
    pub fn note(&mut self, member: &Member, path: &[Step], replaces: Option<bool>) {
        match replaces {
            Some(true) => self.requires_replace.push(Path(path.to_vec())),
            None if !member.is_read_only() => self.unjudged.push(Path(path.iter().take(1).cloned().collect())),
            _ => {}
        }
        self.recomputed.extend(member.facts.makes_unknown.iter().cloned());
    }
}
