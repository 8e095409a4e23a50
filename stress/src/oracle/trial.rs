//! One made-up object, and the edits of it that both providers plan.

use std::sync::Arc;

use simulate_eval::addr::{InstanceAddress, Key, Mode, ModuleInstance, ResourceName};
use simulate_learn::client::{Failure, ProviderClient};
use simulate_learn::plugin::Plugin;
use simulate_provider::{ApplyRequest, NoObjects, Provider};
use simulate_value::{Marks, Value};

use super::generator::{Choices, Generator};
use super::record::Recorder;
use super::tally::{Pair, Tally};
use super::verdict::{Action, Verdict};
use crate::dice::Dice;

const ATTEMPTS: usize = 6;
/// A restart takes as long as a hundred answers, so a type that keeps crashing its provider is given up.
const MOST_CRASHES: usize = 3;

pub struct Bench {
    pub real: Plugin,
    pub model: Arc<dyn Provider>,
    pub recorder: Recorder,
    /// The first failure to record.
    pub recorded: std::io::Result<()>,
}

struct Answers {
    real: Verdict,
    model: Verdict,
    asked_the_cloud: bool,
}

impl Bench {
    pub fn try_edits(&mut self, generator: &mut Generator, round: usize, dice: &mut Dice, tally: &mut Tally) {
        tally.meet(&generator.type_name);
        // Each answer about a recursive type takes a second.
        let attempts = if generator.outline.is_huge() { usize::from(round.is_multiple_of(4)) } else { ATTEMPTS };
        let Some((choices, prior)) = (0..attempts).find_map(|_| self.object(generator, dice, tally)) else { return };
        let before = generator.build(&choices);
        for _ in 0..generator.edits_per_object() {
            let (edited, mut edits) = generator.edit(&choices, dice);
            let mut after = generator.build(&edited);
            if let Some(longer) = dice.percent(20).then(|| with_both_blocks(generator, &before, &after)).flatten() {
                after = longer;
                edits.iter_mut().for_each(|(_, how)| *how = "in a second block".into());
            }
            let is_new = after != before && generator.seen.insert(Dice::new((&choices, &edited)).roll());
            if !is_new || !self.is_valid(generator, &edited, &after) {
                continue;
            }
            let Some(Answers { real, model, asked_the_cloud }) = self.ask(generator, &prior, &after) else { continue };
            let (type_name, before, after) = (&*generator.type_name, &before, &after);
            self.count(&Pair { type_name, edits, before, prior: &prior, after, real, model, asked_the_cloud }, tally);
        }
    }

    /// A configuration and the state that a mock apply leaves, if the real provider has nothing to change in that.
    fn object(&mut self, generator: &mut Generator, dice: &mut Dice, tally: &mut Tally) -> Option<(Choices, Value)> {
        let choices = generator.config(dice);
        let (config, absent) = (&generator.build(&choices), &Value::null(generator.outline.schema.ty()));
        if !self.is_valid(generator, &choices, config) {
            return None;
        }
        let Answers { real, model, asked_the_cloud } = self.ask(generator, absent, config)?;
        let (planned, is_refused) = (&model.planned.clone(), real.action == Action::Refuse && !asked_the_cloud);
        let (type_name, edits) = (&*generator.type_name, Vec::new());
        let (before, prior) = (absent, absent);
        self.count(&Pair { type_name, edits, before, prior, after: config, real, model, asked_the_cloud }, tally);
        if is_refused || planned.is_null() {
            return None;
        }
        let resource = ResourceName { mode: Mode::Managed, type_name: type_name.into(), name: "this".into() };
        let address = &InstanceAddress { module: ModuleInstance::default(), resource, key: Key::None };
        let request = ApplyRequest { address, generation: 0, prior: absent, planned, config, objects: &NoObjects };
        let applied = self.model.apply(&request).ok()?.map_members(|step, value| match step.name() {
            Some("id") if !value.is_known() => "1".into(),
            _ => value.map_unknowns(&mut |open| blank(open).with_marks(Marks::MOCKED)),
        });
        let mut prior = applied.without_marks_deep(Marks::MOCKED);
        let mut again = self.ask(generator, &prior, config)?.real;
        if again.action == Action::Refuse {
            // The plugin framework checks the format of computed values too, which invented ones may not have.
            let is_invented = |name: &str, value: &Value| {
                !matches!(name, "id" | "arn")
                    && (!value.marked_paths(Marks::MOCKED).is_empty() || value.as_str() == Some(""))
            };
            let plain = applied.map_members(|step, value| match is_invented(step.name().unwrap_or_default(), value) {
                true => Value::null(value.ty()),
                false => value.clone(),
            });
            prior = plain.without_marks_deep(Marks::MOCKED);
            again = self.ask(generator, &prior, config)?.real;
        }
        if again.action != Action::Nothing {
            tally.unsettle(&generator.type_name, &prior, &again);
            return None;
        }
        Some((choices, prior))
    }

    fn count(&mut self, pair: &Pair, tally: &mut Tally) {
        tally.count(pair);
        if !pair.asked_the_cloud && self.recorded.is_ok() {
            self.recorded = self.recorder.add(pair);
        }
    }

    fn is_valid(&mut self, generator: &mut Generator, choices: &Choices, config: &Value) -> bool {
        if generator.crashes >= MOST_CRASHES {
            return false;
        }
        let answer = self.real.validate(Mode::Managed, &generator.type_name, &generator.outline.schema, config);
        match &answer {
            Ok(diagnostics) => generator.heed(choices, diagnostics),
            Err(_) => generator.crashes += 1,
        }
        answer.is_ok_and(|diagnostics| diagnostics.is_empty())
    }

    /// `None` if the real provider crashes.
    fn ask(&mut self, generator: &mut Generator, prior: &Value, config: &Value) -> Option<Answers> {
        let (type_name, schema) = (&*generator.type_name, &*generator.outline.schema);
        let requests = self.real.refused_requests();
        let real = self.real.plan(type_name, schema, prior, config);
        if matches!(real, Err(Failure::Crashed(_) | Failure::Hung)) {
            generator.crashes += 1;
            return None;
        }
        Some(Answers {
            real: Verdict::of_real(prior, real),
            model: Verdict::of_model(&*self.model, type_name, schema, prior, config),
            asked_the_cloud: self.real.refused_requests() > requests,
        })
    }
}

/// State that a real provider reads can hold no symbol.
fn blank(open: &Value) -> Value {
    let empty = ["".into(), 0_i64.into(), false.into(), Value::tuple([]), Value::empty_object()];
    empty.iter().find_map(|value| simulate_value::convert(value, &open.ty()).ok()).unwrap_or(Value::null(open.ty()))
}

/// The first configuration, with the second's version of a repeatable block beside its own.
fn with_both_blocks(generator: &Generator, first: &Value, second: &Value) -> Option<Value> {
    generator.outline.schema.blocks.iter().find_map(|(name, nested)| {
        let ([old], [new]) = (first.get(name)?.elements(), second.get(name)?.elements()) else { return None };
        let both = || nested.collect(vec![("old".into(), old.clone()), ("new".into(), new.clone())]);
        (old != new && nested.max_items != 1).then(|| first.with_attribute(name, both()))
    })
}
