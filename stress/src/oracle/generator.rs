//! Random configurations of one type, and edits of them, that keep to the constraints in its pack.

use std::collections::{BTreeMap, HashSet};

use simulate_learn::Hints;
use simulate_learn::client::PluginDiagnostic;
use simulate_learn::outline::{Id, Outline};
use simulate_provider::pack::{BlockFacts, Facts, Relation, Sdk, TypeFacts};
use simulate_value::{Type, Value};

use super::scenes::Scene;
use super::texts;
use crate::dice::Dice;

/// The members that are set, each with its text, which is empty for a block. `None` is an unknown.
pub type Choices = BTreeMap<Id, Option<String>>;

/// A constraint of the pack, over the outline.
struct Link {
    owner: Option<Id>,
    relation: Relation,
    subject: Option<Id>,
    members: Vec<Id>,
}

pub struct Generator {
    pub type_name: String,
    pub outline: Outline,
    /// Hashes of the pairs that have been tried.
    pub seen: HashSet<u64>,
    pub crashes: usize,
    links: Vec<Link>,
    /// For each member, families of texts. The first is in use.
    texts: Vec<Vec<Vec<String>>>,
    /// Members whose texts were given, and are not dropped when the provider refuses one.
    given: Vec<Id>,
    always: Vec<Id>,
    /// The members of its scene, if it has one.
    focus: Vec<Id>,
    settable: Vec<Id>,
    follows: Vec<(Id, Id)>,
    never_unknown: Vec<Id>,
}

impl Generator {
    pub fn new(type_name: &str, learned: &TypeFacts, hints: &Hints, scene: Option<&Scene>) -> Generator {
        let (mut outline, own) = (Outline::new(&learned.schema.block), hints.types.get(type_name));
        hints.skip.iter().chain(own.iter().flat_map(|own| &own.skip)).for_each(|name| outline.exclude(name));
        if learned.sdk == Sdk::Legacy {
            outline.exclude("id");
        }
        let find = |path: &str| outline.find(&path.split('.').collect::<Vec<_>>());
        let mut facts: Vec<&Facts> = Vec::new();
        for member in &outline.members {
            facts.push(member.parent.map_or(&learned.facts, |parent| &facts[parent].inner).of(&member.name));
        }
        let blocks = facts.iter().enumerate().map(|(id, facts)| (Some(id), &*facts.inner));
        let links = blocks.chain([(None, &*learned.facts)]).flat_map(|(id, facts)| links(&outline, id, facts));

        let mut texts: Vec<_> = outline.members.iter().zip(&facts).map(|(m, f)| texts::families(m, f)).collect();
        let parts = || scene.iter().flat_map(|scene| &scene.parts);
        let hinted = hints.values.iter().chain(own.iter().flat_map(|own| &own.values));
        let hinted = hinted.map(|(path, texts)| (&**path, texts)).chain(parts().map(|part| (part.path, &part.texts)));
        let mut given = Vec::new();
        for (id, family) in hinted.filter_map(|(path, texts)| find(path).zip((!texts.is_empty()).then_some(texts))) {
            texts[id] = vec![family.clone()];
            given.push(id);
        }
        let own = || own.filter(|_| scene.is_none()).into_iter();
        let always = parts().filter(|part| part.is_always_set).map(|part| part.path);
        let unknowable = hints.types.get(type_name).into_iter().flat_map(|own| &own.never_unknown);
        Generator {
            type_name: type_name.into(),
            seen: HashSet::new(),
            crashes: 0,
            links: links.collect(),
            texts,
            given,
            always: always.chain(own().flat_map(|own| &own.base).map(|path| &**path)).filter_map(find).collect(),
            focus: parts()
                .filter(|part| !part.is_always_set || part.texts.len() > 1)
                .filter_map(|p| find(p.path))
                .collect(),
            settable: outline.settable().collect(),
            follows: own().flat_map(|own| &own.follows).filter_map(|(a, b)| find(a).zip(find(b))).collect(),
            never_unknown: unknowable.filter_map(|path| find(path)).collect(),
            outline,
        }
    }

    /// How many edits one object is worth.
    pub fn edits_per_object(&self) -> usize {
        match self.outline.is_huge() {
            true => 2,
            false if !self.focus.is_empty() => 24,
            false => (self.settable.len() * 2).clamp(6, 40),
        }
    }

    pub fn config(&self, dice: &mut Dice) -> Choices {
        let mut choices = Choices::new();
        let required = self.outline.children(None).iter().filter(|id| self.outline[**id].required);
        required.chain(&self.always).for_each(|id| self.add(&mut choices, *id, dice));
        for id in &self.focus {
            if dice.percent(60) {
                self.add(&mut choices, *id, dice);
            }
        }
        for _ in 0..dice.below(if self.focus.is_empty() { self.settable.len().min(12) } else { 0 }) {
            let id = self.member(&choices, dice);
            self.add(&mut choices, id, dice);
        }
        self.complete(&mut choices, dice);
        choices
    }

    /// Sets, changes or removes a member or two, or makes one unknown. It also says which, and how.
    pub fn edit(&self, before: &Choices, dice: &mut Dice) -> (Choices, Vec<(String, String)>) {
        let (mut after, mut edits) = (before.clone(), Vec::new());
        for _ in 0..self.settable.len().min(if dice.percent(15) { 2 } else { 1 }) {
            let id = match dice.below(100) {
                0..85 if !self.focus.is_empty() => *dice.pick(&self.focus),
                0..40 if !before.is_empty() => *dice.pick(&before.keys().copied().collect::<Vec<_>>()),
                _ => self.member(before, dice),
            };
            let member = &self.outline[id];
            let is_optional = !member.required && !self.always.contains(&id);
            let may_be_unknown = !self.outline.lineage(id).any(|id| self.never_unknown.contains(&id));
            let is_absent = !after.contains_key(&id);
            let how = if is_absent {
                self.add(&mut after, id, dice);
                "added"
            } else if is_optional && (member.group.is_some() || dice.percent(30)) {
                self.remove(&mut after, id);
                "removed"
            } else if member.group.is_some() {
                continue;
            } else if may_be_unknown && dice.percent(10) {
                after.insert(id, None);
                "unknown"
            } else {
                let other = (0..4).map(|_| self.text(id, dice)).find(|text| after[&id].as_ref() != Some(text));
                after.extend(other.map(|text| (id, Some(text))));
                "changed"
            };
            edits.push((member.dotted(), how.into()));
        }
        self.complete(&mut after, dice);
        (after, edits)
    }

    pub fn build(&self, choices: &Choices) -> Value {
        let value = |(id, text): (&Id, &Option<String>)| {
            let leader = self.follows.iter().find(|(follower, _)| follower == id).and_then(|(_, id)| choices.get(id));
            let member = &self.outline[*id];
            let value = match leader.unwrap_or(text) {
                _ if member.group.is_some() => member.holding(""),
                Some(text) => texts::value(member, text),
                None => Value::unknown(member.ty.clone()),
            };
            (*id, value)
        };
        self.outline.build(&choices.iter().map(value).collect())
    }

    /// Stops offering the texts that validation has refused.
    pub fn heed(&mut self, choices: &Choices, diagnostics: &[PluginDiagnostic]) {
        let about_structure = ["Conflicting", "Missing", "ombination", "Invalid Block"];
        for diagnostic in diagnostics.iter().filter(|d| !about_structure.iter().any(|word| d.summary.contains(word))) {
            let (place, words) = (self.outline.nearest(&diagnostic.path), diagnostic.text());
            for (id, text) in choices.iter().filter(|(id, _)| !self.given.contains(id)) {
                let is_inside = place.is_none_or(|place| self.outline.is_within(*id, place));
                let is_meant = place == Some(*id) || (is_inside && words.contains(&*self.outline[*id].name));
                let families = &mut self.texts[*id];
                if is_meant && families.iter().map(Vec::len).sum::<usize>() > 1 {
                    families[0].retain(|other| Some(other) != text.as_ref());
                    families.retain(|family| !family.is_empty());
                }
            }
        }
    }

    /// Any member, but most often one whose block is there.
    fn member(&self, choices: &Choices, dice: &mut Dice) -> Id {
        let has_place = |id: &Id| self.outline[*id].parent.is_none_or(|parent| choices.contains_key(&parent));
        let tries = [0; 3].map(|_| *dice.pick(&self.settable));
        tries.into_iter().find(has_place).unwrap_or(tries[0])
    }

    fn text(&self, id: Id, dice: &mut Dice) -> String {
        let Some(family) = self.texts[id].first() else { return String::new() };
        let (one, other) = (dice.pick(family), dice.pick(family));
        let takes_many = matches!(self.outline[id].ty, Type::List(_) | Type::Set(_)) && !self.given.contains(&id);
        if takes_many && one != other && dice.percent(50) { format!("{one}, {other}") } else { one.clone() }
    }

    /// Sets a member with all that it needs, and takes away what it excludes.
    fn add(&self, choices: &mut Choices, id: Id, dice: &mut Dice) {
        if choices.contains_key(&id) {
            return;
        }
        choices.insert(id, Some(self.text(id, dice)));
        let required = self.outline.children(Some(id)).iter().filter(|child| self.outline[**child].required);
        self.outline[id].parent.iter().chain(required).for_each(|other| self.add(choices, *other, dice));
        for link in &self.links {
            let (is_subject, is_member) = (link.subject == Some(id), link.members.contains(&id));
            let others = link.members.iter().copied().filter(|other| *other != id);
            match link.relation {
                Relation::Conflicts if is_subject => others.for_each(|other| self.remove(choices, other)),
                Relation::Conflicts if is_member => link.subject.iter().for_each(|other| self.remove(choices, *other)),
                Relation::AtMostOne if is_member => others.for_each(|other| self.remove(choices, other)),
                _ => {}
            }
        }
    }

    fn remove(&self, choices: &mut Choices, id: Id) {
        choices.retain(|other, _| !self.outline.is_within(*other, id));
    }

    /// Adds what the constraints still ask for.
    fn complete(&self, choices: &mut Choices, dice: &mut Dice) {
        for link in self.links.iter().chain(&self.links).filter(|link| !link.members.is_empty()) {
            let has_one = link.members.iter().any(|id| choices.contains_key(id));
            let wanted = match link.relation {
                _ if link.owner.is_some_and(|owner| !choices.contains_key(&owner)) => &[],
                Relation::AtLeastOne if !has_one => std::slice::from_ref(dice.pick(&link.members)),
                Relation::AllOrNone if has_one => &link.members[..],
                Relation::Requires if link.subject.is_some_and(|id| choices.contains_key(&id)) => &link.members[..],
                _ => &[],
            };
            wanted.iter().for_each(|id| self.add(choices, *id, dice));
        }
    }
}

fn links(outline: &Outline, owner: Option<Id>, facts: &BlockFacts) -> Vec<Link> {
    let child = |name| outline.children(owner).iter().copied().find(|id| outline[*id].name == name);
    let link = |constraint: &simulate_provider::pack::Constraint| Link {
        owner,
        relation: constraint.relation,
        subject: constraint.subject.clone().and_then(child),
        members: constraint.members.iter().filter_map(|path| outline.find(path)).collect(),
    };
    facts.constraints.iter().map(link).collect()
}
