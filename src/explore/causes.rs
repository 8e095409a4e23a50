//! Findings that one change to the module would mend, which are told together.

use std::rc::Rc;

use simulate_provider::sdk::is_zero;
use simulate_syntax::diag::Diagnostic;
use simulate_value::{Str, Type};

use super::code::Focus;
use super::trial::{attempt, is_rejection};
use super::{Case, Finding, Space};
use crate::project::Project;

const MOST_TRIED: usize = 8;

impl Space {
    /// A variable with an empty default that the case leaves unset, and without which the fault does not arise.
    pub fn needed_input(&self, project: &Project, case: &Case, fault: &Diagnostic) -> Option<Str> {
        let mut focus = Focus::default();
        self.codes.last()?.focus_on(fault.span.as_ref()?, &mut focus);
        let unset = focus.variables.iter().filter(|name| !case.contains_key(*name));
        let empty = unset.filter_map(|name| self.inputs.free.get_full(name)).filter(|(_, _, input)| {
            input.ty != Type::Bool
                && input.default.as_ref().is_some_and(|it| is_zero(it) || it.length_range().1 == Some(0))
        });
        let mends = |(at, name, _): &(usize, &Str, _)| {
            let given = ((*name).clone(), self.inputs.plain(self.inputs.slot(*at)));
            let (_, outcome) = attempt(project, &case.clone().into_iter().chain([given]).collect(), &Rc::default());
            // A provider stops at its first objection, so another one may only hide this.
            let is_hidden = is_rejection(fault) && outcome.faults.iter().any(is_rejection);
            outcome.refusals.is_empty() && outcome.find(fault).is_none() && !is_hidden
        };
        empty.take(MOST_TRIED).find(mends).map(|(_, name, _)| name.clone())
    }
}

/// Gives each finding the position of the first that has its cause.
pub fn link(findings: &mut [Finding]) {
    fn code(finding: &Finding) -> Option<&str> {
        finding.error.span.as_ref().map(|span| span.line_text(span.start().line).trim())
    }
    for at in 0..findings.len() {
        let own = &findings[at];
        let is_alike = |other: &&Finding| {
            let is_copy = other.error.detail == own.error.detail && code(other) == code(own);
            (other.needs.is_some() && other.needs == own.needs)
                || (other.error.summary == own.error.summary && (other.inputs == own.inputs || is_copy))
        };
        findings[at].cause = findings[..at].iter().find(is_alike).map_or(at, |first| first.cause);
    }
}
