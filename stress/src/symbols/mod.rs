//! The laws of symbols. The true plan is given every value, and the blind plan lacks some.

mod case;
mod instance;
mod tree;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use simulate::{Action, Diagnostic, LoadOptions, Plan, PlanOptions};
use simulate_syntax::diag::Kind;

use self::case::{Case, Sight};
use self::instance::Instance;
use crate::dice::Dice;
use crate::program::{Files, load_with};

const SUCCEEDS: &str = "hiding a value makes no plan fail";
const IS_EMPTY: &str = "with no edit, the plan is empty";
const IS_COMPLETE: &str = "each true change is in the plan";
const IS_SOUND: &str = "each certain change is true";

#[derive(clap::Args)]
pub struct Arguments {
    /// How many cases
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The number of the first case
    #[arg(long, default_value_t = 0)]
    first: usize,
    /// How many breaches of each law to shrink and print
    #[arg(long, default_value_t = 5)]
    show: usize,
}

/// What a case showed, if its true plans succeed.
#[derive(Default)]
struct Outcome {
    /// The law, and how it was broken.
    breach: Option<(&'static str, String)>,
    true_changes: usize,
    certain: usize,
    possible: usize,
}

/// Whether every law held, and was put to the test by a fair share of the cases.
pub fn run(&Arguments { count, seed, first, show }: &Arguments) -> bool {
    let mut breaches = BTreeMap::from([SUCCEEDS, IS_EMPTY, IS_COMPLETE, IS_SOUND].map(|law| (law, 0)));
    let (mut judged, mut true_changes, mut certain, mut possible) = (0, 0, 0, 0);
    for number in first..first + count {
        let case = Case::new(Dice::new((seed, number)));
        let Some(outcome) = judge(&case) else { continue };
        judged += 1;
        true_changes += outcome.true_changes;
        certain += outcome.certain;
        possible += outcome.possible;
        let Some((law, _)) = outcome.breach else { continue };
        if *breaches.entry(law).and_modify(|count| *count += 1).or_default() <= show {
            let breach = |case: &Case| judge(case)?.breach.filter(|(broken, _)| *broken == law);
            let case = case.shrink(|case| breach(case).is_some());
            println!("Case {number} breaks \"{law}\": {}\n{}", breach(&case).unwrap_or_default().1, case.told());
        }
    }
    breaches.iter().for_each(|(law, broken)| println!("{law}: broken by {broken} of {judged} cases"));
    println!("{} cases were skipped, since a true plan fails.", count - judged);
    println!("The true plans have {true_changes} changes; the blind ones {certain} certain and {possible} possible.");
    // A plan that doubts everything would keep the laws.
    breaches.values().all(|broken| *broken == 0) && judged * 2 > count && certain * 5 > true_changes && possible > 0
}

fn plan(before: &Files, after: &Files, sight: Sight) -> Result<Plan, Vec<Diagnostic>> {
    let mut options = LoadOptions::default();
    options.partial = sight == Sight::Blind;
    let plan = load_with(after, &options)?.plan_from(&load_with(before, &options)?, &PlanOptions::default())?;
    // An error on the earlier side is only a warning, but then there is no true plan.
    let is_excused = sight == Sight::True && plan.diagnostics().iter().any(|warning| warning.is(&Kind::Excused));
    if plan.has_errors() || is_excused { Err(plan.diagnostics().to_vec()) } else { Ok(plan) }
}

/// The same questions, asked by blocks with other names.
fn renamed(files: &Files) -> Files {
    let rename = |text: &[u8]| String::from_utf8_lossy(text).replace("asked", "renamed").into_bytes();
    files.iter().map(|(path, text)| (path.clone(), rename(text))).collect()
}

/// A block that fails is known by its code, so there a new name counts as an edit.
fn unedited(files: &Files) -> Result<Plan, Vec<Diagnostic>> {
    let found = plan(files, &renamed(files), Sight::Blind)?;
    let has_failed_block = found.diagnostics().iter().any(|warning| warning.is(&Kind::Excused));
    if has_failed_block { plan(files, files, Sight::Blind) } else { Ok(found) }
}

fn judge(case: &Case) -> Option<Outcome> {
    let [before, after] = [0, 1].map(|side| case.files(side, Sight::True));
    let [blind_before, blind_after] = [0, 1].map(|side| case.files(side, Sight::Blind));
    let truth = plan(&before, &after, Sight::True).ok()?;
    let plans =
        plan(&blind_before, &blind_after, Sight::Blind).and_then(|edited| Ok((edited, unedited(&blind_before)?)));
    let (blind, unedited) = match plans {
        Ok(plans) => plans,
        Err(diagnostics) => {
            // The earlier side is not validated, so it may be wrong whatever is known.
            plan(&before, &before, Sight::True).ok()?;
            let error = diagnostics.iter().find(|diagnostic| diagnostic.is_error());
            let told = error
                .map(|error| format!("{}: {}", error.summary, error.detail.lines().next().unwrap_or_default()))
                .unwrap_or_default();
            return Some(Outcome { breach: Some((SUCCEEDS, told)), ..Outcome::default() });
        }
    };
    let instances = |plan: &Plan| plan.changes().iter().map(Instance::of).collect::<Vec<_>>();
    let (real, seen) = (instances(&truth), instances(&blind));
    let from_nothing = LazyCell::new(|| {
        let created = |side| plan(&Files::from([("main.tf".into(), Vec::new())]), side, Sight::Blind);
        [&blind_before, &blind_after].map(|side| created(side).as_ref().map(instances).ok())
    });
    let may_be_absent = |real: &Instance| {
        !from_nothing.iter().all(|side| side.iter().flatten().any(|it| it.is_same(real) && !it.is_possible))
    };
    // Some configurations never settle, whatever is known.
    let breach = if unedited.has_changes() && !plan(&before, &before, Sight::True).ok()?.has_changes() {
        Some((IS_EMPTY, listed(&instances(&unedited))))
    } else if truth.has_changes() && !blind.has_changes()
        || !changed(&real)
            .all(|change| is_covered(change, &seen, false) || is_covered(change, &seen, may_be_absent(change)))
    {
        Some((IS_COMPLETE, format!("true {}, blind {}", listed(&real), listed(&seen))))
    } else if !changed(&seen).all(|change| change.is_possible || is_true(change, &real)) {
        Some((IS_SOUND, format!("true {}, blind {}", listed(&real), listed(&seen))))
    } else {
        None
    };
    let possible = changed(&seen).filter(|change| change.is_possible).count();
    Some(Outcome { breach, true_changes: changed(&real).count(), certain: changed(&seen).count() - possible, possible })
}

fn changed(instances: &[Instance]) -> impl Iterator<Item = &Instance> {
    instances.iter().filter(|instance| instance.action != Action::NoOp)
}

/// An instance that is surely on both sides of the blind plan speaks for itself. Any other may be among the symbolic ones.
fn is_covered(real: &Instance, seen: &[Instance], may_be_absent: bool) -> bool {
    let has_own = seen.iter().any(|it| it.is_same(real) && !matches!(it.action, Action::Create | Action::Delete))
        && !may_be_absent;
    let mut candidates = changed(seen).filter(|it| if has_own { it.is_same(real) } else { it.may_be(real) });
    candidates.any(|it| it.destroys() || !real.destroys())
}

fn is_true(certain: &Instance, real: &[Instance]) -> bool {
    real.iter().any(|it| certain.may_be(it) && it.action == certain.action)
}

fn listed(instances: &[Instance]) -> String {
    let told = |it: &Instance| format!("{} {:?}{}", it.address, it.action, if it.is_possible { "?" } else { "" });
    format!("[{}]", instances.iter().map(told).collect::<Vec<_>>().join(", "))
}
