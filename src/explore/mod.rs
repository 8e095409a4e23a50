//! Planning a module with generated inputs, for `simulate explore` and for runs with an `explore` block.

mod blame;
#[cfg(feature = "cli")]
mod causes;
mod code;
mod examples;
mod guard;
mod inputs;
#[cfg(feature = "cli")]
mod run;
mod search;
mod shrink;
mod traits;
mod trial;
mod upgrade;
mod vocabulary;
#[cfg(feature = "cli")]
mod workers;

use simulate_provider::functions::terraform::expression_text;
use simulate_syntax::diag::Diagnostic;
use simulate_value::Str;

pub use self::guard::Guard;
pub use self::inputs::Case;
use self::inputs::{Input, Inputs};
#[cfg(feature = "cli")]
pub use self::run::{Exploration, Finding, FindingKind, Request};
pub use self::search::{Progress, Search};
pub use self::traits::{Effect, Effects, MustBeKnown};
pub use self::trial::{Outcome, Reach};
use self::vocabulary::Vocabulary;
use crate::project::Project;
use crate::providers::PROVIDERS;
use crate::sites::Code;

/// The inputs that a module can be given.
pub struct Space {
    /// The earlier version first, if there is one.
    codes: Vec<Code>,
    inputs: Inputs,
    examples: Vec<Case>,
}

/// Each input as `name = value`.
pub fn assignments(case: &Case) -> impl Iterator<Item = String> {
    case.iter().map(|(name, value)| format!("{name} = {}", expression_text(&value.unmarked())))
}

impl Space {
    /// The variables are those of the first project that pass `is_free`.
    pub fn of(projects: &[&Project], is_free: impl Fn(&Str) -> bool) -> Space {
        let codes = Vec::from_iter(projects.iter().map(|project| Code::of(&project.planner.graph().config)));
        let (mut vocabulary, catalogs) =
            (Vocabulary::default(), projects.iter().map(|it| &it.planner.configuration.catalog));
        codes.iter().zip(catalogs.clone()).for_each(|(code, catalog)| vocabulary.read(code, catalog));
        let supports = catalogs.flat_map(|catalog| catalog.opened()).filter_map(|source| PROVIDERS.named(&source));
        let forms = inputs::forms(supports.map(|support| support.samples).chain([include_str!("samples.txt")]));
        let variables = projects.iter().take(1).flat_map(|project| &project.config().root().variables);
        // A module's source may rest on a constant, and modules are loaded once.
        let free = variables
            .filter(|(name, it)| is_free(name) && !it.is_const)
            .map(|(name, it)| (name.clone(), Input::of(it)));
        let mut inputs = Inputs { free: free.collect(), vocabulary, forms };
        let examples = projects.iter().flat_map(|it| inputs.read_examples(&it.planner.inputs.host, it.config().root()));
        let examples = examples.collect();
        Space { codes, inputs, examples }
    }

    pub fn has_free_inputs(&self) -> bool {
        !self.inputs.free.is_empty()
    }

    /// The first of the cases that shows a fault of the module's own, made as small as it can be.
    pub fn confirm(&self, witnesses: &[(Case, Diagnostic)], judge: shrink::Judge) -> Option<(Case, Diagnostic)> {
        witnesses.iter().find_map(|(case, fault)| {
            let (case, fault) = self.shrink(case.clone(), fault.clone(), judge);
            self.is_the_modules(&case, &fault, judge).then_some((case, fault))
        })
    }
}
