//! Planning one case: what it reached, and what went wrong.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};
use simulate_analysis::foresight;
use simulate_config::state::State;
use simulate_eval::Tracer;
use simulate_plan::{EvalContext, Plan, PlanOptions, TracerFactory};
use simulate_syntax::Expr;
use simulate_syntax::diag::{Diagnostic, Kind, Span};
use simulate_value::{Kind as ValueKind, Value};

use super::inputs::Case;
use crate::project::Project;
use crate::providers::CLOUDS;

/// An expression together with the sort of value that it had. It is odd for a branch of a conditional.
pub type Feature = u64;

/// Notes what is new in one plan.
#[derive(Default)]
pub struct Reach {
    /// With none, nothing is noted.
    known: Option<Arc<FxHashSet<Feature>>>,
    noted: RefCell<FxHashSet<Feature>>,
    fresh: RefCell<Vec<(Feature, Span)>>,
    watched: Option<Span>,
    has_failed_there: Cell<bool>,
}

impl Reach {
    pub fn beyond(known: &Arc<FxHashSet<Feature>>) -> Rc<Reach> {
        Rc::new(Reach { known: Some(known.clone()), ..Reach::default() })
    }

    /// Looks out for an error at `span`, even one that something around it drops.
    pub fn watching(span: Option<&Span>) -> Rc<Reach> {
        Rc::new(Reach { watched: span.cloned(), ..Reach::default() })
    }

    fn note(&self, span: &Span, sort: u8, is_branch: bool) {
        let Some(known) = &self.known else { return };
        let feature = FxBuildHasher.hash_one((span, sort)) & !1 | u64::from(is_branch);
        if !known.contains(&feature) && self.noted.borrow_mut().insert(feature) {
            self.fresh.borrow_mut().push((feature, span.clone()));
        }
    }
}

impl Tracer for Reach {
    fn evaluated(&self, expr: &Expr, value: &Value, errors: &[Diagnostic]) {
        let sort = match value.kind() {
            _ if expr.literal().is_some() => return,
            _ if !errors.is_empty() => {
                let is_there = self.watched.is_some() && errors.iter().any(|error| error.span == self.watched);
                self.has_failed_there.set(self.has_failed_there.get() || is_there);
                0
            }
            ValueKind::Null(_) => 1,
            ValueKind::Bool(flag) => 2 + u8::from(*flag),
            ValueKind::Number(number) => 4 + u8::from(number.is_zero()),
            ValueKind::String(text) => 6 + u8::from(text.is_empty()),
            ValueKind::Unknown(_) => 8,
            ValueKind::Object(entries) => 9 + u8::from(entries.is_empty()),
            _ => 11 + (value.elements().len() + value.entries().len()).min(2) as u8,
        };
        self.note(&expr.span, sort, false);
    }

    fn chose(&self, conditional: &Span, choice: bool) {
        self.note(conditional, u8::from(choice), true);
    }

    fn follows_possible_entries(&self) -> bool {
        self.watched.is_some()
    }

    fn reads_errors(&self) -> bool {
        false
    }
}

impl TracerFactory for Reach {
    fn at(&self, _: &EvalContext) -> &dyn Tracer {
        self
    }
}

#[derive(Default)]
pub struct Outcome {
    pub fresh: Vec<(Feature, Span)>,
    /// The module's own conditions that refuse the case. If there are any, it has no faults.
    pub refusals: Vec<Span>,
    pub faults: Vec<Diagnostic>,
    /// What simulate could not work out.
    pub unsupported: Vec<Diagnostic>,
    pub instances: usize,
    /// Whether the watched place has a problem of any weight.
    pub has_failed_there: bool,
}

impl Outcome {
    pub fn of(project: &Project, diagnostics: &[Diagnostic], instances: usize, reach: &Reach) -> Outcome {
        let is_there = reach.watched.is_some() && diagnostics.iter().any(|found| found.span == reach.watched);
        let has_failed_there = is_there || reach.has_failed_there.get();
        let mut outcome = Outcome { fresh: reach.fresh.take(), instances, has_failed_there, ..Outcome::default() };
        let variables = project.config().root().variables.values();
        // A validation that cannot even be evaluated keeps the value out too.
        let guards = variables.flat_map(|it| it.validations.iter().map(|it| &it.condition.span).chain([&it.span]));
        for found in diagnostics.iter().filter(|it| it.is_error() || (it.rule.is_some() && !it.is(&Kind::Excused))) {
            let guard = || guards.clone().find(|guard| found.span.as_ref().is_some_and(|span| guard.contains(span)));
            match found.failed_condition().or_else(guard) {
                _ if found.is_unsupported => outcome.unsupported.push(found.clone()),
                Some(condition) => outcome.refusals.push(condition.clone()),
                None => outcome.faults.push(found.clone()),
            }
        }
        if !outcome.refusals.is_empty() {
            outcome.faults.clear();
        }
        outcome
    }

    pub fn is_clean(&self) -> bool {
        self.refusals.is_empty() && self.faults.is_empty() && self.unsupported.is_empty()
    }

    pub fn find(&self, fault: &Diagnostic) -> Option<&Diagnostic> {
        self.faults.iter().find(|other| identity(other) == identity(fault))
    }
}

/// What makes two faults the same.
pub type Identity = (Option<Span>, String);

/// A provider's summary may go on to quote the value.
pub fn identity(fault: &Diagnostic) -> Identity {
    let words = if fault.is(&Kind::Rejected) { 2 } else { usize::MAX };
    (fault.span.clone(), fault.summary.split_inclusive(' ').take(words).collect())
}

/// Whether it is about a value that the module's expressions have handed on.
pub fn is_rejection(fault: &Diagnostic) -> bool {
    fault.is(&Kind::Rejected) || fault.rule.is_some()
}

pub fn with_case(project: &Project, case: &Case) -> Project {
    project.with_values(case.iter().map(|(name, value)| (name.clone(), value.unmarked())))
}

/// With no validation of the configuration, which is the same for every case.
pub fn plan(project: &Project, case: &Case, prior: &State, reach: &Rc<Reach>) -> Plan {
    as_called(project, as_root(project, case, prior, reach))
}

fn as_root(project: &Project, case: &Case, prior: &State, reach: &Rc<Reach>) -> Plan {
    simulate_plan::plan_traced(&with_case(project, case).planner, prior, &PlanOptions::default(), reach.clone())
}

/// A sensitive output is an error only in a root module, and one with no backend is taken to be called.
fn as_called(project: &Project, mut plan: Plan) -> Plan {
    plan.diagnostics.retain(|it| !it.is(&Kind::SensitiveOutput) || project.config().root().settings.backend.is_some());
    plan
}

/// Plans from nothing, with the foresight that `simulate plan` would give.
pub fn attempt(project: &Project, case: &Case, reach: &Rc<Reach>) -> (Plan, Outcome) {
    let mut plan = as_root(project, case, &State::default(), reach);
    foresight::annotate(&mut plan, CLOUDS);
    let plan = as_called(project, plan);
    let outcome = Outcome::of(project, &plan.diagnostics, plan.changes.len(), reach);
    (plan, outcome)
}

/// The state that a case leaves, if it plans and applies cleanly.
pub fn applied(plan: &Plan) -> Option<State> {
    let applied = simulate_plan::apply(plan.evaluation.planner(), plan);
    (!simulate_syntax::diag::has_errors(&applied.diagnostics)).then_some(applied.state)
}
