//! `for` expressions, splats and `dynamic` blocks whose result simulate cannot list, because of a symbol.

use std::collections::BTreeSet;

use simulate_syntax::diag::Span;
use simulate_syntax::{Expr, For, Step};
use simulate_value::symbol::Entry;
use simulate_value::{Term, Type, Value, convert};

use super::Evaluator;
use super::symbols::failure;

impl Evaluator<'_> {
    /// What `visit` makes of each entry of `collection`. The entries may not exist, so their errors do not count.
    ///
    /// `None` if the collection is an unknown with no term. `is_list` says that the order and repeats of the results count.
    pub(crate) fn over_entries(
        &mut self,
        collection: &Value,
        is_list: bool,
        mut visit: impl FnMut(&mut Self, Entry) -> Option<Entry>,
    ) -> Option<Vec<Entry>> {
        let mut entries = collection.symbolic_entries(self.scope.symbolic_instances() + self.symbolic_loops)?;
        let (before, tracer, had_met_guess) = (self.diagnostics.len(), self.tracer, self.has_met_guess);
        self.tracer = tracer.filter(|tracer| tracer.follows_possible_entries());
        let is_member = |term: &Term| ["each.key", "each.value"].iter().any(|name| term.arguments_of(name).is_some());
        let is_set = collection.is_any_set();
        let is_worked_out = is_set
            && entries
                .iter()
                .any(|it| !it.is_definite() && !it.value.is_known() && !it.value.term().is_some_and(is_member));
        if is_set && is_list {
            let is_key = |entry: &Entry| entry.value.term().is_some_and(|term| term.arguments_of("each.key").is_some());
            let is_in_order = entries.len() == 1 && (is_key(&entries[0]) || entries[0].value.is_known());
            for entry in entries.iter_mut().filter(|entry| !is_in_order && !entry.is_definite()) {
                entry.when = entry.when.clone().with_term(Some(Term::call("toset", [entry.when.clone()])));
            }
        }
        self.symbolic_loops += 1;
        self.symbols_named += 1;
        let mut visited = Vec::from_iter(entries.into_iter().filter_map(|entry| visit(self, entry)));
        // Elements of a set may turn out to be one. Results that are alike do not show which, so their number rests on it all.
        let results = visited.iter().map(|entry| [&entry.key, &entry.value].map(Value::digest));
        if is_worked_out || (is_set && BTreeSet::from_iter(results).len() < visited.len()) {
            visited.iter_mut().for_each(|entry| entry.when = Entry::both(&entry.when, collection));
        }
        self.symbolic_loops -= 1;
        self.diagnostics.truncate(before);
        (self.tracer, self.has_met_guess) = (tracer, had_met_guess);
        Some(visited)
    }

    /// The value of an expression whose errors may never arise.
    pub(super) fn or_failure(&mut self, expr: &Expr) -> Value {
        let (value, errors) = self.aside(expr);
        if errors.is_empty() { value } else { failure() }
    }

    /// `result`, the unknown value of a `for` expression, with its term.
    pub(super) fn symbolic_for(&mut self, result: Value, each: &For, collection: &Value, span: &Span) -> Value {
        let entries = self.over_entries(
            collection,
            each.key.is_none() || each.groups,
            |evaluator, Entry { when, key, value }| {
                evaluator.spend(2, span).then_some(())?;
                evaluator.with_item(each, key, value, |evaluator| {
                    let keeps =
                        each.condition.as_ref().map_or(true.into(), |condition| evaluator.or_failure(condition));
                    if convert(&keeps, &Type::Bool).is_ok_and(|keeps| keeps.as_bool() == Some(false)) {
                        return None;
                    }
                    let key = each.key.as_ref().map_or(Value::NULL, |key| {
                        convert(&evaluator.or_failure(key), &Type::String).unwrap_or_else(|_| failure())
                    });
                    Some(Entry { when: Entry::both(&when, &keeps), key, value: evaluator.or_failure(&each.value) })
                })
            },
        );
        let is_decided = |entry: &Entry| entry.when.is_determined() && entry.key.is_determined();
        let term = entries.filter(|entries| entries.iter().all(is_decided)).map(|entries| {
            let term = Term::entries(each.key.is_some(), entries);
            if each.groups { Term::call("group", [Value::symbol(Type::Dynamic, term)]) } else { term }
        });
        result.with_term(term)
    }

    /// `result`, the unknown value of a splat over `source`, with its term.
    pub(super) fn symbolic_splat(&mut self, result: Value, source: &Value, each: &[Step], whole: &Span) -> Value {
        let entries = self.over_entries(source, true, |evaluator, entry| {
            let before = evaluator.diagnostics.len();
            let value = evaluator.steps(entry.value, each, whole);
            let value = if evaluator.failed_since(before) { failure() } else { value };
            Some(Entry { when: entry.when, key: Value::NULL, value })
        });
        entries.map_or(result.clone(), |entries| result.named(&Term::entries(false, entries)))
    }
}
