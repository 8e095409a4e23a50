//! What a walk finds: diagnostics, changes, check results and guesses.

use rustc_hash::{FxHashMap, FxHashSet};
use simulate_config::state::{Premises, State};
use simulate_eval::addr::InstanceAddress;
use simulate_syntax::diag::{Diagnostic, has_errors};
use simulate_value::Str;
use std::collections::BTreeSet;

use crate::graph::NodeId;
use crate::{Change, ChangedPremise, CheckedInstance, Guess, GuessKind, OutputChange, Read, ScopeId, UnknownExpansion};

/// The error has been recorded.
pub struct Failed;

pub type Visited<T = ()> = Result<T, Failed>;

#[derive(Default)]
pub struct WalkOutput {
    pub diagnostics: Vec<Diagnostic>,
    pub changes: Vec<Change>,
    /// The position in `changes` of each current object's change.
    pub change_positions: FxHashMap<InstanceAddress, usize>,
    /// The positions in `changes` of each resource block's changes, by module instance.
    pub changes_by_block: FxHashMap<(NodeId, Option<ScopeId>), Vec<usize>>,
    /// The resource nodes, and the ends of the module calls, that have something to do at apply.
    pub pending: FxHashSet<NodeId>,
    pub outputs: Vec<OutputChange>,
    pub reads: Vec<Read>,
    pub checks: FxHashMap<NodeId, Vec<CheckedInstance>>,
    pub guesses: Vec<Guess>,
    pub unknown_expansions: Vec<UnknownExpansion>,
    /// The blocks with an error in an instance that may not exist.
    pub failed_if_present: FxHashSet<(NodeId, ScopeId)>,
    pub has_possible_changes: bool,
    pub premises: Premises,
    /// The instances of modules that are not installed whose arguments are whole only when the walk ends.
    pub late_calls: Vec<(ScopeId, usize, crate::Repetition)>,
    /// The digests of the questions that mock data answered, by data source.
    pub mock_questions: FxHashMap<NodeId, Vec<u128>>,
    /// Those that an argument of a block leads to, once that has been worked out.
    pub questions_behind: FxHashMap<(NodeId, Str), BTreeSet<u128>>,
    pub changed_premises: Vec<ChangedPremise>,
    /// In an apply, the state so far.
    pub state: State,
    /// The instances so far.
    pub resource_count: usize,
    pub module_count: usize,
}

impl WalkOutput {
    pub fn fail<T>(&mut self, error: Diagnostic) -> Visited<T> {
        self.fail_all(vec![error])
    }

    pub fn fail_all<T>(&mut self, errors: Vec<Diagnostic>) -> Visited<T> {
        self.diagnostics.extend(errors);
        Err(Failed)
    }

    /// Fails if any of them is an error.
    pub fn report_all(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Visited {
        let before = self.diagnostics.len();
        self.diagnostics.extend(diagnostics);
        if has_errors(&self.diagnostics[before..]) { Err(Failed) } else { Ok(()) }
    }

    /// Runs `work`, and has `change` look at each diagnostic that it records.
    pub fn amending<T>(&mut self, change: impl Fn(&mut Diagnostic), work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.diagnostics.len();
        let result = work(self);
        self.diagnostics[before..].iter_mut().for_each(change);
        result
    }

    pub fn guess(&mut self, kind: GuessKind, subject: impl ToString) {
        self.guesses.push(Guess { kind, subject: subject.to_string() });
    }
}

/// Puts diagnostics in source order, warnings first, and says once what many instances repeat.
pub fn sort_and_fold(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    /// Of the same fault at the same place, this many instances are shown.
    const MOST_ALIKE: usize = 3;
    let (mut seen, mut alike) = (FxHashSet::default(), FxHashMap::<_, usize>::default());
    diagnostics.retain(|d| {
        let is_new =
            seen.insert((d.span.clone(), d.summary.clone(), d.detail.clone(), d.is_error().then(|| d.values.clone())));
        let count = alike.entry((d.span.clone(), d.summary.clone())).or_default();
        *count += usize::from(is_new);
        is_new && (*count <= MOST_ALIKE || d.span.is_none())
    });
    for diagnostic in diagnostics.iter_mut().rev() {
        let hidden = alike
            .remove(&(diagnostic.span.clone(), diagnostic.summary.clone()))
            .unwrap_or(0)
            .saturating_sub(MOST_ALIKE);
        if hidden > 0 && diagnostic.span.is_some() {
            diagnostic.add_paragraph(&format!("The same goes for {hidden} more."));
        }
    }
    diagnostics.sort_by_cached_key(|d| {
        (d.is_error(), d.span.as_ref().map(|span| (span.file().to_string(), span.start().byte)))
    });
    diagnostics
}
