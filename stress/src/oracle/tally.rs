//! The figures of a run, and its disagreements by type and argument.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use simulate_value::{Kind, Value};

use super::verdict::{Action, Verdict};

/// With no prior object, it is a create, which counts only for whether it is refused.
pub struct Pair<'a> {
    pub type_name: &'a str,
    pub edits: Vec<(String, String)>,
    pub before: &'a Value,
    pub prior: &'a Value,
    pub after: &'a Value,
    pub real: Verdict,
    pub model: Verdict,
    /// Then the real provider's answer is not the one that it would give with a cloud.
    pub asked_the_cloud: bool,
}

#[derive(Default)]
pub struct Tally {
    pairs_by_type: BTreeMap<String, usize>,
    /// Pairs by the real action, simulate's, and whether simulate doubts it.
    outcomes: BTreeMap<(Action, Action, bool), usize>,
    other_unknowns: usize,
    creates: usize,
    other_creates: usize,
    other_values: usize,
    asked_the_cloud: usize,
    unsettled: usize,
    restless: usize,
    /// Each kind of disagreement, with how often it was seen and the shortest example.
    groups: BTreeMap<String, (usize, String)>,
}

impl Tally {
    pub fn meet(&mut self, type_name: &str) {
        self.pairs_by_type.entry(type_name.into()).or_default();
    }

    pub fn count(&mut self, pair: &Pair) {
        let Pair { type_name, real, model, .. } = pair;
        let unknowns = match (real.action, model.action) {
            (Action::Update, Action::Update) | (Action::Create, Action::Create) if !pair.asked_the_cloud => {
                real.other_unknowns(model)
            }
            _ => Vec::new(),
        };
        if (real.action, model.action) == (Action::Create, Action::Create) && !pair.asked_the_cloud {
            self.compare_values(pair);
        }
        if pair.asked_the_cloud {
            self.asked_the_cloud += 1;
        } else if pair.prior.is_null() {
            self.creates += 1;
            self.other_creates += usize::from(real.action != model.action);
        } else {
            *self.pairs_by_type.entry(type_name.to_string()).or_default() += 1;
            *self.outcomes.entry((real.action, model.action, model.is_doubted)).or_default() += 1;
            self.other_unknowns += usize::from(!unknowns.is_empty());
        }
        let edits: Vec<String> = pair.edits.iter().map(|(member, how)| format!("{member} {how}")).collect();
        let notes = [(model.is_doubted, ", doubted"), (pair.asked_the_cloud, ", with no cloud to ask")];
        let notes: String = notes.iter().filter(|(holds, _)| *holds).map(|(_, note)| *note).collect();
        let subject = match (real.action, model.action) {
            (Action::Refuse, _) if pair.asked_the_cloud => return,
            (a, b) if a == b && model.is_doubted && !pair.asked_the_cloud => {
                let members: Vec<&str> = pair.edits.iter().filter_map(|(member, _)| member.split('.').next()).collect();
                return self.note(format!("{type_name}: rightly {a:?}, doubted: {}", members.join(" ")), String::new());
            }
            (a, b) if a == b && unknowns.is_empty() => return,
            (a, b) if a == b => format!("other unknowns: {}", unknowns.join(" ")),
            (Action::Refuse, _) => format!("{:.60}", real.reason),
            (_, Action::Refuse) => format!("{:.60}", model.reason),
            (Action::Replace, _) => real.reason.clone(),
            (_, Action::Replace) => model.reason.clone(),
            _ => edits.join(", "),
        };
        let plan = |verdict: &Verdict| format!("{} {}", verdict.reason, difference(pair.prior, &verdict.planned));
        let example = format!(
            "  before: {}\n  edit: {}\n  provider: {}\n  simulate: {}\n",
            difference(&Value::NULL, pair.before),
            difference(pair.before, pair.after),
            plan(real),
            plan(model)
        );
        self.note(format!("{type_name}: {:?} for {:?}{notes}: {subject}", model.action, real.action), example);
    }

    /// A default that simulate lacks leaves no trace in a mock object, and is a false change against a real one.
    fn compare_values(&mut self, Pair { type_name, real, model, after, .. }: &Pair) {
        let [theirs, ours] = [real, model].map(|verdict| {
            let set = leaves(&verdict.planned, "").into_iter();
            let set = set.filter(|(_, value)| !matches!(&**value, "?" | "''" | "0" | "false" | "{}"));
            let is_name = |step: &&str| step.starts_with(char::is_alphabetic);
            BTreeSet::from_iter(
                set.map(|(path, value)| (Vec::from_iter(path.split('.').filter(is_name)).join("."), value)),
            )
        });
        let differing = BTreeSet::from_iter(theirs.symmetric_difference(&ours).map(|(path, _)| path));
        self.other_values += usize::from(!differing.is_empty());
        for path in differing {
            let [real, model] =
                [&theirs, &ours].map(|side| Vec::from_iter(side.iter().filter(|it| it.0 == *path).map(|it| &it.1)));
            let example =
                format!("  provider: {real:?}\n  simulate: {model:?}\n  given: {}\n", difference(&Value::NULL, after));
            self.note(format!("{type_name}: created with another {path}"), example);
        }
    }

    /// Notes what simulate itself makes of its mock object with no edit, which should be nothing.
    pub fn plan_again(&mut self, type_name: &str, config: &Value, prior: &Value, again: &Verdict) {
        if again.action != Action::Nothing {
            self.restless += 1;
            let (given, change) = (difference(&Value::NULL, config), difference(prior, &again.planned));
            let example = format!("  simulate: {} {change}\n  given: {given}\n", again.reason);
            self.note(format!("{type_name}: {:?} after a mock apply: {:.60}", again.action, again.reason), example);
        }
    }

    /// Notes a mock object that the real provider would change with no edit.
    pub fn unsettle(&mut self, type_name: &str, prior: &Value, again: &Verdict) {
        self.unsettled += 1;
        let example = format!("  provider: {} {}\n", again.reason, difference(prior, &again.planned));
        self.note(format!("{type_name}: mock object set aside"), example);
    }

    fn note(&mut self, group: String, example: String) {
        let (count, shortest) = self.groups.entry(group).or_default();
        *count += 1;
        if shortest.is_empty() || example.len() < shortest.len() {
            *shortest = example;
        }
    }

    pub fn pairs(&self) -> usize {
        self.sum(|_, _, _| true)
    }

    fn sum(&self, is_counted: impl Fn(Action, Action, bool) -> bool) -> usize {
        let counted =
            self.outcomes.iter().filter(|((real, model, is_doubted), _)| is_counted(*real, *model, *is_doubted));
        counted.map(|(_, count)| count).sum()
    }

    /// Replacements that are missed, and those that are false, among pairs that the real provider plans.
    fn wrong_replacements(&self, doubted: bool) -> [usize; 2] {
        use Action::{Refuse, Replace};
        [
            self.sum(|real, model, is_doubted| real == Replace && model != Replace && is_doubted == doubted),
            self.sum(|real, model, is_doubted| {
                !matches!(real, Replace | Refuse) && model == Replace && is_doubted == doubted
            }),
        ]
    }

    pub fn passes(&self) -> bool {
        let (differing, doubted) = (self.sum(|real, model, _| real != model), self.sum(|_, _, is_doubted| is_doubted));
        self.wrong_replacements(false) == [0, 0] && differing * 1000 <= self.pairs() && doubted * 50 < self.pairs()
    }

    pub fn disagreements(&self) -> String {
        self.groups.iter().map(|(group, (count, _))| format!("{group} ({count})\n")).collect()
    }

    pub fn examples(&self) -> String {
        self.groups.iter().map(|(group, (count, example))| format!("{group} ({count})\n{example}")).collect()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let share = |count: usize| format!("{count} ({:.3}%)", 100.0 * count as f64 / self.pairs().max(1) as f64);
        let reached = self.pairs_by_type.values().filter(|pairs| **pairs > 0).count();
        let ([missed, wrong], doubted) = (self.wrong_replacements(false), self.wrong_replacements(true));
        let refused = self.sum(|real, _, _| real == Action::Refuse);
        let let_pass = self.sum(|real, model, _| real == Action::Refuse && model != real);
        writeln!(f, "\n{} pairs, of {reached} of {} types", self.pairs(), self.pairs_by_type.len())?;
        writeln!(f, "same action: {}", share(self.sum(|real, model, _| real == model)))?;
        writeln!(f, "doubted: {}", share(self.sum(|_, _, is_doubted| is_doubted)))?;
        writeln!(f, "replacements: {}", self.sum(|real, _, _| real == Action::Replace))?;
        writeln!(f, "  with no doubt, missed: {missed}, false: {wrong}")?;
        writeln!(f, "  doubted, missed: {}, false: {}", doubted[0], doubted[1])?;
        let overlooked =
            self.sum(|real, model, doubt| (real, model, doubt) == (Action::Update, Action::Nothing, false));
        writeln!(f, "updates shown as no change: {overlooked}")?;
        let false_errors = self.sum(|real, model, _| model == Action::Refuse && model != real);
        writeln!(f, "errors: {refused}, missed: {let_pass}, false: {false_errors}")?;
        writeln!(f, "updates with other unknowns: {}", self.other_unknowns)?;
        writeln!(f, "creates: {}, of which one side alone refuses {}", self.creates, self.other_creates)?;
        writeln!(f, "creates with other values: {}", self.other_values)?;
        writeln!(f, "creates that simulate would change again: {}", self.restless)?;
        writeln!(
            f,
            "set aside: {} answers that needed the cloud, {} mock objects",
            self.asked_the_cloud, self.unsettled
        )
    }
}

/// The primitives that differ, each with its path. Nothing for a refused plan.
fn difference(old: &Value, new: &Value) -> String {
    let (before, after, mut text) = (leaves(old, ""), leaves(new, ""), String::new());
    for (path, value) in after.iter().filter(|(path, value)| before.get(*path) != Some(value)) {
        let was = before.get(path).map(|old| format!("{old:.200}→")).unwrap_or_default();
        let _ = write!(text, "{}={was}{value:.200} ", &path[1..]);
    }
    for (path, value) in before.iter().filter(|(path, _)| !new.is_null() && !after.contains_key(*path)) {
        let _ = write!(text, "{}={value:.200}→ ", &path[1..]);
    }
    text
}

fn leaves(value: &Value, path: &str) -> BTreeMap<String, String> {
    let leaf = |text: String| BTreeMap::from([(path.to_owned(), text)]);
    match value.kind() {
        Kind::Null(_) => BTreeMap::new(),
        Kind::Unknown(_) => leaf("?".into()),
        Kind::String(text) => leaf(if text.is_empty() { "''".into() } else { text.replace('\n', "\\n") }),
        Kind::Bool(_) | Kind::Number(_) => leaf(value.to_string()),
        _ => {
            let inside = value.members().enumerate().flat_map(|(position, (step, member))| {
                leaves(member, &format!("{path}.{}", step.name().map_or(position.to_string(), str::to_owned)))
            });
            let inside: BTreeMap<_, _> = inside.collect();
            let is_empty_block = inside.is_empty() && !path.is_empty() && matches!(value.kind(), Kind::Object(_));
            if is_empty_block { leaf("{}".into()) } else { inside }
        }
    }
}
