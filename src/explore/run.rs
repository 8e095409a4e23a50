//! One run of `simulate explore`: the search, and then what is made of it.

use std::rc::Rc;

use indexmap::IndexMap;
use simulate_analysis::explain::hide_secrets;
use simulate_analysis::foresight::is_allowed_at;
use simulate_config::state::State;
use simulate_eval::host::{Host, SystemHost};
use simulate_syntax::diag::{Diagnostic, Kind, Severity, has_errors};
use simulate_value::Str;

use super::search::{self, Progress, Search};
use super::trial::{self, attempt, is_rejection};
use super::workers::{Bench, Workers};
use super::{Case, Effects, Guard, MustBeKnown, Outcome, Reach, Space, causes, upgrade};
use crate::prior_config::Base;
use crate::project::{LoadOptions, Loading, Project};
use crate::sites::Role;

/// What `# simulate:ignore` calls it.
const RULE: &str = "explore";

pub struct Request<'a> {
    pub host: &'a SystemHost,
    pub load: &'a LoadOptions,
    pub base: Option<&'a Base>,
    pub seed: u64,
    /// With none, it follows the size of the module.
    pub plans: Option<usize>,
    pub tell: &'a dyn Fn(&Progress),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Crash,
    Rejected,
    Breaking,
}

pub struct Finding {
    pub kind: FindingKind,
    pub error: Diagnostic,
    pub inputs: Case,
    /// A variable that the module gives an empty default, and cannot do without here.
    pub needs: Option<Str>,
    /// The position of the first finding that has the same cause.
    pub cause: usize,
    pub guards: Vec<Guard>,
    pub moved_blocks: String,
    /// Whether a plan of this version alone shows it.
    pub shows_in_plan: bool,
}

impl Finding {
    fn new(kind: FindingKind, error: Diagnostic, inputs: Case) -> Finding {
        let (needs, cause, guards, moved_blocks) = Default::default();
        Finding { kind, error, inputs, needs, cause, guards, moved_blocks, shows_in_plan: false }
    }
}

#[derive(Default)]
pub struct Exploration {
    /// The most important first.
    pub findings: Vec<Finding>,
    pub must_be_known: Vec<MustBeKnown>,
    pub effects: Effects,
    /// With an earlier version: `major`, `minor` or `patch`.
    pub release: Option<&'static str>,
    /// In sentences.
    pub not_judged: Vec<String>,
    pub progress: Progress,
}

impl Space {
    /// A few seconds' worth.
    fn usual_budget(&self) -> usize {
        let sites: usize = self.codes.iter().map(|code| code.sites.len()).sum();
        (1_500_000 / (sites * self.codes.len()).max(1)).clamp(1500, 10_000)
    }

    fn is_allowed(&self, fault: &Diagnostic) -> bool {
        let Some(span) = &fault.span else { return false };
        let header = self.codes.last().and_then(|code| code.site_at(span)).map(|site| &site.header);
        [span].into_iter().chain(header).any(|place| is_allowed_at(place, RULE))
    }
}

impl Request<'_> {
    pub fn run(&self) -> Result<Exploration, Vec<Diagnostic>> {
        let (host, load): (Rc<dyn Host>, _) =
            (Rc::new(self.host.clone()), LoadOptions { partial: true, ..self.load.clone() });
        if simulate_terragrunt::is_unit(&*host) {
            return Err(vec![Diagnostic::unsupported(
                "This is a Terragrunt unit. Run explore in the folder of its module.",
            )]);
        }
        let present = Project::load(host.clone(), &load)?;
        let problems = present.validate();
        if has_errors(&problems) {
            return Err(problems);
        }
        let earlier = self.base.map(|base| {
            let host = Rc::new(base.host(host).map_err(|error| vec![error])?);
            Project::load_with(host, &load, &Loading::among_many(&load)).map_err(|mut errors| {
                errors
                    .iter_mut()
                    .for_each(|it| it.add_paragraph(&format!("This is on the earlier side, {}.", base.name)));
                errors
            })
        });
        let (earlier, given) = (earlier.transpose()?, &present.planner.inputs.variables.0);
        let projects = Vec::from_iter(earlier.iter().chain([&present]));
        let space = Space::of(&projects, |name| !given.contains_key(name));
        let workers = Workers {
            host: self.host,
            present: present.shared(),
            earlier: self.base.zip(earlier.as_ref().map(Project::shared)),
        };
        let mut search = Search::new(&space, self.seed, self.plans.unwrap_or_else(|| space.usual_budget()));
        let mut adds = false;
        search.run(
            |cases, known| {
                let outcomes = workers.map(cases, |bench, case| judge(bench, case, &Reach::beyond(known)));
                adds |= outcomes.iter().any(|(_, adds)| *adds);
                outcomes.into_iter().map(|(outcome, _)| outcome).collect()
            },
            self.tell,
        );
        if search.progress.accepted == 0 {
            let places = Vec::from_iter(search.refusals.iter().map(ToString::to_string));
            let detail = format!(
                "No generated inputs got past {}. Give values that do, with -var or -var-file.",
                places.join(", ")
            );
            return Err(vec![Diagnostic::error("No inputs were accepted", detail)]);
        }
        let mut found = Exploration {
            progress: search.progress,
            not_judged: not_judged(&search, &projects),
            ..Exploration::default()
        };
        match &earlier {
            Some(earlier) => found.add_upgrade(&space, &search, &workers, [earlier, &present], adds),
            None => found.add_faults(&space, &search, &workers),
        }
        causes::link(&mut found.findings);
        Ok(found)
    }
}

fn judge(bench: &Bench, case: &Case, reach: &Rc<Reach>) -> (Outcome, bool) {
    match &bench.earlier {
        Some(earlier) => upgrade::judge(earlier, &bench.present, case, reach),
        None => (attempt(&bench.present, case, reach).1, false),
    }
}

fn not_judged(search: &Search, projects: &[&Project]) -> Vec<String> {
    let modules =
        projects.iter().flat_map(|project| project.config().modules.iter()).filter(|module| module.is_missing);
    let missing =
        modules.map(|module| format!("module.{} is not installed. Run simulate get.", module.path.join(".module.")));
    let unsupported = search.unsupported.values().map(|error| {
        let place = error.span.as_ref().map(|span| format!("{span}: ")).unwrap_or_default();
        let summary = if error.is_unsupported { String::new() } else { format!("Perhaps {}. ", error.summary) };
        format!("{place}{summary}{}", error.detail.lines().next().unwrap_or_default())
    });
    let is_stuck = search.progress.clean == 0 && projects.len() == 1;
    let stuck = is_stuck.then(|| {
        "No inputs planned cleanly, so what lies behind the errors was not reached. Give some with -var-file.".into()
    });
    indexmap::IndexSet::<String>::from_iter(missing.chain(unsupported).chain(stuck)).into_iter().collect()
}

impl Exploration {
    fn add_faults(&mut self, space: &Space, search: &Search, workers: &Workers) {
        let clean = search.clean_cases();
        let witnesses = Vec::from_iter(search.witnesses.values().filter(|all| !space.is_allowed(&all[0].1)));
        let found = workers.map(&witnesses, |bench, witnesses| {
            let (inputs, mut error) = space.confirm(witnesses, &mut |case, reach| judge(bench, case, reach).0)?;
            let needs = space.needed_input(&bench.present, &inputs, &error);
            // The provider names the argument that it lacks, as a validation would.
            if needs.is_some() && error.is(&Kind::Rejected) {
                return None;
            }
            let guards = Vec::from_iter(space.guard(&bench.present, &inputs, &error, &clean));
            let plan = trial::plan(&bench.present, &inputs, &State::default(), &Rc::default());
            hide_secrets(&plan.evaluation, std::slice::from_mut(&mut error));
            error.severity = Severity::Error;
            let kind = if is_rejection(&error) { FindingKind::Rejected } else { FindingKind::Crash };
            Some(Finding { needs, guards, shows_in_plan: true, ..Finding::new(kind, error, inputs) })
        });
        let mut by_line = IndexMap::<Option<String>, Finding>::new();
        for finding in sorted(found.into_iter().flatten().collect()) {
            match by_line.get_mut(&finding.error.span.as_ref().map(ToString::to_string)) {
                Some(first) => first
                    .guards
                    .extend(Vec::from_iter(finding.guards.into_iter().filter(|it| !first.guards.contains(it)))),
                None => drop(by_line.insert(finding.error.span.as_ref().map(ToString::to_string), finding)),
            }
        }
        self.findings = by_line.into_values().collect();

        let repeats = space
            .codes
            .iter()
            .flat_map(|code| code.sites.iter().filter(|it| it.role == Role::Repeat).flat_map(|it| code.chains(it)));
        let deciding = indexmap::IndexSet::<Str>::from_iter(repeats.map(|(variable, _)| variable));
        let variables = Vec::from_iter(space.inputs.free.keys().map(|name| deciding.contains(name)).enumerate());
        for (known, effects) in
            workers.map(&variables, |bench, (at, decides)| space.traits_of(&bench.present, *at, *decides, &clean))
        {
            self.must_be_known.extend(known);
            self.effects.extend(effects);
        }
    }

    fn add_upgrade(&mut self, space: &Space, search: &Search, workers: &Workers, sides: [&Project; 2], adds: bool) {
        let witnesses = Vec::from_iter(search.witnesses.values().filter(|all| !space.is_allowed(&all[0].1)));
        let found = workers.map(&witnesses, |bench, witnesses| {
            let (case, fault) = witnesses[0].clone();
            let (inputs, mut error) = space.shrink(case, fault, &mut |case, reach| judge(bench, case, reach).0);
            let (plan, outcome) = attempt(&bench.present, &inputs, &Rc::default());
            hide_secrets(&plan.evaluation, std::slice::from_mut(&mut error));
            let moved_blocks =
                bench.earlier.iter().map(|earlier| upgrade::moved_blocks(earlier, &bench.present, &inputs)).collect();
            Finding {
                moved_blocks,
                shows_in_plan: !outcome.is_clean(),
                ..Finding::new(FindingKind::Breaking, error, inputs)
            }
        });
        let [old, new] = sides.map(|project| project.config().root());
        let of_output = |error| Finding::new(FindingKind::Breaking, error, space.inputs.base());
        self.findings = sorted(found.into_iter().chain(upgrade::lost_outputs(old, new).map(of_output)).collect());
        let offers_more = new.variables.keys().any(|name| !old.variables.contains_key(name))
            || new.outputs.keys().any(|name| !old.outputs.contains_key(name));
        self.release = Some(match () {
            _ if !self.findings.is_empty() => "major",
            _ if adds || offers_more => "minor",
            _ => "patch",
        });
    }
}

fn sorted(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_cached_key(|it| {
        let place = it.error.span.as_ref().map(|span| (span.file().to_string(), span.start().line));
        (it.kind, place, search::weight(&it.inputs))
    });
    findings
}
