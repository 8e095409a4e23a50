//! Deciding what happens to one instance of a managed resource.

use crate::symbolic::bind;
use simulate_eval::brief;
use simulate_eval::origin::UnknownReason;
use simulate_provider::Planned;
use simulate_value::{Marks, Path, Value};

use super::lifecycle::{ignore_changes, restore_ignored};
use super::no_schema::keep_hidden;
use super::resource::{Instance, Validated};
use super::{Importing, Reason};
use crate::walk_output::{Visited, WalkOutput};
use crate::{Action, Change, GuessKind};

impl Instance<'_> {
    /// Records the change, and returns the planned object.
    pub fn plan(&self, config: &Value, importing: Option<&Importing>, out: &mut WalkOutput) -> Visited<Value> {
        let walker = self.walker;
        let stored = self.stored_value(out)?;
        let importing = importing.filter(|_| stored.is_none());
        let prior = match (stored, importing) {
            (Some(stored), _) => Some(stored),
            (None, Some(importing)) => Some(self.imported(config, importing, out)?),
            (None, None) => None,
        };
        let mut change = match prior {
            Some(prior) => self.plan_stored(config, prior, out)?,
            None => self.creation(config, self.doubt_of_creation(), out)?,
        };
        change.importing = importing.cloned();
        change.config = config.clone();
        let (after, is_destroyed, is_possible) =
            (change.after.clone(), change.action.is_replace(), change.is_possible());
        walker.objects.add(&self.address, &after);
        change.hide_imported_secrets();
        walker.record_change(Some(self.node), Some(self.context.scope), change, out);
        if is_destroyed {
            walker.refuse_protected(self.resource, &self.address, is_possible, out)?;
        }
        Ok(after)
    }

    fn creation(&self, config: &Value, doubt: Option<String>, out: &mut WalkOutput) -> Visited<Change> {
        // Terraform gives the reason even where there is nothing to replace.
        let reason = self.triggering_instance(out)?.map(|_| Reason::ReplaceByTriggers);
        Ok(Change { reason, doubt, ..self.new_change(Action::Create, self.nothing(), self.plan_create(config, out)?) })
    }

    /// Where a symbol decides whether the instance exists, a change of that symbol may destroy or create it.
    fn plan_stored(&self, config: &Value, before: Value, out: &mut WalkOutput) -> Visited<Change> {
        self.compare_targets(out);
        let unsettled = self.unsettled(&self.with_unsure_types(config.clone(), &before), &before, out);
        let change = self.plan_existing(&unsettled, before.clone(), out)?;
        let stored = self.walker.request.prior.current(&self.address).map(|object| &object.simulated);
        let presences = stored.filter(|stored| stored.keeps_symbols).map(|stored| (&stored.presence, self.presence()));
        let doubt = match presences {
            Some((old, Some(new))) if old.as_ref().is_none_or(|old| !old.is_same(&new)) => match old {
                Some(old) => format!("whether {} gives the same instances as {}", brief(&new), brief(old)),
                None => format!("whether {} still gives this instance", brief(&new)),
            },
            Some((Some(old), None)) if change.action.is_replace() => {
                format!("whether {} gave this instance", brief(old))
            }
            Some((Some(old), None)) => {
                return self.creation(config, Some(format!("whether {} gave this instance", brief(old))), out);
            }
            _ if change.action == Action::NoOp => return Ok(change),
            _ => return Ok(Change { doubt: change.doubt.clone().or_else(|| self.doubt_of_presence()), ..change }),
        };
        let change = match change.action.is_replace() {
            true => change,
            false => self.replacement(config, before, Reason::ReplaceBecauseCannotUpdate, Vec::new(), out)?,
        };
        Ok(Change { doubt: Some(doubt), ..change })
    }

    pub fn plan_create(&self, config: &Value, out: &mut WalkOutput) -> Visited<Value> {
        let planned = match self.validated.take() {
            Validated::Planned(planned) => planned,
            validated => {
                let planned = self.ask_plan(config, &self.nothing(), &config.unmarked(), out)?.value;
                if matches!(validated, Validated::Faultless) {
                    self.remember_plan(config, &planned);
                }
                planned
            }
        };
        Ok(self.adopt(&planned, config, UnknownReason::Apply))
    }

    /// `prior` and `effective` have no marks.
    fn ask_plan(&self, config: &Value, prior: &Value, effective: &Value, out: &mut WalkOutput) -> Visited<Planned> {
        self.ask(config, self.provider_plan(prior, effective), out)
    }

    /// The plan for keeping `prior`, which has no marks.
    pub fn plan_update(&self, config: &Value, prior: &Value, out: &mut WalkOutput) -> Visited<Planned> {
        let (plain, ignored, block) =
            (config.unmarked(), &self.resource.lifecycle.ignore_changes, &self.binding.schema.block);
        let is_real =
            self.walker.request.prior.current(&self.address).is_some_and(|object| !object.simulated.keeps_symbols);
        let assume = |value: &Value, out: &mut WalkOutput| {
            let assumed = if is_real { bind(value, prior) } else { value.clone() };
            if value.has_symbols() && assumed != *value {
                out.guess(GuessKind::AssumedUnchanged, &self.address);
            }
            assumed
        };
        let assumed = assume(&plain, out);
        let mut planned = self.ask_plan(config, prior, &ignore_changes(ignored, block, prior, &assumed), out)?;
        planned.value = assume(&planned.value, out);
        if !self.binding.has_pack {
            planned = self.with_removals(planned, prior, &assumed, out);
        }
        // The old SDK may rewrite even what it was given unchanged.
        if planned.legacy_type_system {
            planned.value = restore_ignored(ignored, prior, &planned.value);
        }
        planned.value = self.without_version_changes(block.without_write_only(&planned.value), prior, &plain);
        Ok(planned)
    }

    fn plan_existing(&self, config: &Value, before: Value, out: &mut WalkOutput) -> Visited<Change> {
        let request = &self.walker.request;
        if request.prior.current(&self.address).is_some_and(|object| object.tainted) {
            return self.replacement(config, before, Reason::ReplaceBecauseTainted, Vec::new(), out);
        }
        let prior = before.unmarked();
        let planned = self.plan_update(config, &prior, out)?;
        let differs = |path: &Path| {
            let (old, new) = (prior.at(path), planned.value.at(path));
            let is_hidden = new.is_none()
                && (0..path.len()).any(|end| planned.value.at(&path[..end]).is_some_and(|v| !v.is_known()));
            let is_hidden = is_hidden
                && !prior.at(&path[..1]).zip(planned.value.at(&path[..1])).is_some_and(|(old, new)| old.is_same(new));
            is_hidden || !old.unwrap_or(&Value::NULL).is_same(new.unwrap_or(&Value::NULL))
        };
        // A path into the stand-in of a symbol ends at the symbol.
        let to_symbol = |path: &Path| {
            let is_symbol = |end: &usize| {
                [&prior, &planned.value].iter().any(|side| side.at(&path[..*end]).is_some_and(Value::is_symbol))
            };
            Path(path[..(1..path.len()).find(is_symbol).unwrap_or(path.len())].to_vec())
        };
        let mut forcing: Vec<Path> =
            planned.requires_replace.iter().map(to_symbol).filter(|path| differs(path)).collect();
        forcing.dedup();
        let triggered_by = self.triggering_instance(out)?;
        let reason = if triggered_by.is_some() {
            Some(Reason::ReplaceByTriggers)
        } else if request.replace.contains(&self.address) {
            Some(Reason::ReplaceByRequest)
        } else {
            (!forcing.is_empty()).then_some(Reason::ReplaceBecauseCannotUpdate)
        };
        // What is ignored keeps its old sensitivity too.
        let marked = restore_ignored(&self.resource.lifecycle.ignore_changes, &before, config);
        let mut after = keep_hidden(&self.adopt(&planned.value, &marked, UnknownReason::Apply), &before, config);
        let doubt_of = |after: &Value, forcing: &[Path], out: &WalkOutput| {
            self.doubt_of_edit(config, [&before, after], forcing, out)
                .or(planned.doubt.clone())
                .or_else(|| self.doubt_of_upgrade())
        };
        if let Some(reason) = reason {
            let (triggered_by, of_trigger) = triggered_by.map(|trigger| (trigger.address, trigger.doubt)).unzip();
            let doubt = match (reason, of_trigger) {
                (Reason::ReplaceByRequest, _) | (_, Some(None)) => None,
                (_, Some(doubt)) if forcing.is_empty() => doubt,
                _ => doubt_of(&after, &forcing, out),
            };
            // Terraform also drops a new sensitivity here, and so prints the secret.
            let config = config.with_marked_paths(&marked.marked_paths(Marks::SENSITIVE));
            return Ok(Change { triggered_by, doubt, ..self.replacement(&config, before, reason, forcing, out)? });
        }
        // With no schema to say what is sensitive, state has the last word.
        if !self.binding.has_pack {
            after = after.with_marked_paths(&before.marked_paths(Marks::SENSITIVE));
        }
        let is_same = planned.value.is_same(&prior) && sensitive_places(&after) == sensitive_places(&before);
        let doubt = if is_same { None } else { doubt_of(&after, &[], out) };
        let change = self.new_change(if is_same { Action::NoOp } else { Action::Update }, before, after);
        Ok(Change { replacement_unjudged: planned.replacement_unjudged && !is_same, doubt, ..change })
    }

    /// The new object owes nothing to the old one, so `ignore_changes` does not apply.
    fn replacement(
        &self,
        config: &Value,
        before: Value,
        reason: Reason,
        replace_paths: Vec<Path>,
        out: &mut WalkOutput,
    ) -> Visited<Change> {
        let creates_first = self.walker.request.selection.creates_first(self.walker.graph(), self.node);
        let action = if creates_first { Action::CreateThenDelete } else { Action::DeleteThenCreate };
        Ok(Change {
            reason: Some(reason),
            replace_paths,
            ..self.new_change(action, before, self.plan_create(config, out)?)
        })
    }
}

/// Marks inside something that is sensitive as a whole make no difference.
pub(super) fn sensitive_places(value: &Value) -> Vec<Path> {
    let mut places: Vec<Path> = value.marked_paths(Marks::SENSITIVE).into_iter().map(|(path, _)| path).collect();
    places.dedup_by(|inner, outer| inner.is_within(outer));
    places
}
