//! What a cloud would reject at apply, found in the plan. What is known of each cloud lives with its provider.
//!
//! A false alarm costs more than a miss: a [`Field`] gives no answer about mock data or a real unknown.

mod field;
mod finding;
mod reveal;
mod silence;
mod survey;
mod trace;

pub use field::{Field, Identity};
pub use finding::{Finding, repeats};
pub use survey::{Identifier, Survey};

use crate::diag::{Diagnostic, Severity};
use crate::plan::{Plan, tidy};
use crate::provider::AWS_FORESIGHT;

/// One constraint of a cloud.
pub struct Rule {
    /// Stable, since comments and code scanning refer to it.
    pub name: &'static str,
    /// Ends the summary.
    pub title: &'static str,
    /// What the cloud requires, in a sentence.
    pub constraint: &'static str,
    /// Where the cloud's documentation says so.
    pub source: &'static str,
    pub check: for<'s> fn(&'s Survey<'s>) -> Vec<Finding<'s>>,
}

/// All that is known of one provider's cloud.
pub struct Knowledge {
    pub provider: &'static str,
    pub rules: &'static [&'static [Rule]],
    /// The usual name of a type that has two.
    pub usual_type: fn(&str) -> &str,
    /// The attributes by which others refer to an object of a type.
    pub identifiers: fn(&str) -> &'static [Identifier],
}

static CLOUDS: [&Knowledge; 1] = [&AWS_FORESIGHT];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    CLOUDS.iter().flat_map(|cloud| cloud.rules.iter().copied().flatten())
}

/// Adds a warning for each finding. A plan with errors is never applied, so it gets none.
pub fn annotate(plan: &mut Plan) {
    if plan.has_errors() {
        return;
    }
    let mut warnings = Vec::new();
    for cloud in CLOUDS {
        let Some(survey) = Survey::new(plan, cloud) else { continue };
        for rule in cloud.rules.iter().copied().flatten() {
            warnings.extend((rule.check)(&survey).into_iter().filter_map(|finding| finding.into_warning(rule)));
        }
    }
    plan.diagnostics.extend(tidy(warnings));
}

impl Plan {
    /// Turns the warnings about what would fail at apply into errors. [`Plan::has_errors`] does not count them.
    pub fn make_strict(&mut self) {
        self.diagnostics
            .iter_mut()
            .filter(|found| found.rule.is_some())
            .for_each(|found| found.severity = Severity::Error);
    }

    /// What would fail at apply, as errors.
    pub(crate) fn foreseen_errors(&self) -> Vec<Diagnostic> {
        let mut errors: Vec<_> = self.diagnostics.iter().filter(|found| found.rule.is_some()).cloned().collect();
        errors.iter_mut().for_each(|error| error.severity = Severity::Error);
        errors
    }
}
