//! One made-up object, and the edits of it that both providers plan.

use std::sync::Arc;

use simulate_eval::addr::{InstanceAddress, Key, Mode, ModuleInstance, ResourceName};
use simulate_learn::client::{Failure, ProviderClient};
use simulate_learn::plugin::Plugin;
use simulate_provider::{ApplyRequest, NoObjects, Provider};
use simulate_value::{Marks, Value};

use super::coverage::{Coverage, Facet, facets};
use super::generator::{Choices, Generator};
use super::record::{Recorder, write};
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
    /// With this, only edits that it lacks are asked about.
    pub coverage: Option<Coverage>,
}

struct Edited {
    choices: Choices,
    config: Value,
    edits: Vec<(String, String)>,
}

impl Edited {
    fn new(generator: &Generator, choices: &Choices, before: &Value, dice: &mut Dice) -> Edited {
        let (choices, mut edits) = generator.edit(choices, dice);
        let mut config = generator.build(&choices);
        if let Some(longer) = dice.percent(20).then(|| with_both_blocks(generator, before, &config)).flatten() {
            config = longer;
            edits.iter_mut().for_each(|(_, how)| *how = "in a second block".into());
        }
        Edited { choices, config, edits }
    }

    fn facets(&self, generator: &Generator, before: &Value) -> Vec<Facet> {
        facets(&generator.type_name, &self.edits, |name| [before, &self.config].map(|it| write(it.get_or_null(name))))
    }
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
        for _ in 0..attempts {
            let choices = &generator.config(dice);
            let config = &generator.build(choices);
            if !self.is_promising(generator, choices, config, &mut dice.clone()) {
                return;
            }
            if let Some(prior) = &self.object(generator, choices, config, tally) {
                for _ in 0..generator.edits_per_object() {
                    let edited = Edited::new(generator, choices, config, dice);
                    self.try_edit(generator, choices, config, prior, edited, tally);
                }
                return;
            }
        }
    }

    /// Whether the dice have an edit in store that is worth the making of an object.
    fn is_promising(&mut self, generator: &Generator, choices: &Choices, config: &Value, dice: &mut Dice) -> bool {
        let Some(coverage) = &mut self.coverage else { return true };
        let edits = (0..generator.edits_per_object()).map(|_| Edited::new(generator, choices, config, dice));
        edits.filter(|edited| coverage.offer(&edited.facets(generator, config))).count() > 0
    }

    fn try_edit(
        &mut self,
        generator: &mut Generator,
        choices: &Choices,
        before: &Value,
        prior: &Value,
        edited: Edited,
        tally: &mut Tally,
    ) {
        let is_new = edited.config != *before
            && self.coverage.as_ref().is_none_or(|coverage| coverage.lacks(&edited.facets(generator, before)))
            && generator.seen.insert(Dice::new((choices, &edited.choices)).roll());
        if !is_new || !self.is_valid(generator, &edited.choices, &edited.config) {
            return;
        }
        let Some(Answers { real, model, asked_the_cloud }) = self.ask(generator, prior, &edited.config) else { return };
        if let Some(coverage) = &mut self.coverage {
            coverage.add(&edited.facets(generator, before));
        }
        let (type_name, edits, after) = (&*generator.type_name, edited.edits, &edited.config);
        self.count(&Pair { type_name, edits, before, prior, after, real, model, asked_the_cloud }, tally);
        // Most real objects are created with arguments that wait for others.
        if !after.is_wholly_known() {
            self.create(generator, after, tally);
        }
    }

    /// simulate's plan for a new object, unless one side refuses it.
    fn create(&mut self, generator: &mut Generator, config: &Value, tally: &mut Tally) -> Option<Value> {
        let absent = &Value::null(generator.outline.schema.ty());
        let Answers { real, model, asked_the_cloud } = self.ask(generator, absent, config)?;
        let (planned, is_refused) = (model.planned.clone(), real.action == Action::Refuse && !asked_the_cloud);
        let (type_name, edits) = (&*generator.type_name, Vec::new());
        let (before, prior) = (absent, absent);
        self.count(&Pair { type_name, edits, before, prior, after: config, real, model, asked_the_cloud }, tally);
        Some(planned).filter(|planned| !is_refused && !planned.is_null())
    }

    /// The state that a mock apply leaves, if the real provider has nothing to change in that.
    fn object(
        &mut self,
        generator: &mut Generator,
        choices: &Choices,
        config: &Value,
        tally: &mut Tally,
    ) -> Option<Value> {
        if !self.is_valid(generator, choices, config) {
            return None;
        }
        let planned = &self.create(generator, config, tally)?;
        let applied = mock_object(&*self.model, &generator.type_name, planned, config)?;
        let mut prior = applied.without_marks_deep(Marks::MOCKED);
        let Answers { real: mut again, model, .. } = self.ask(generator, &prior, config)?;
        tally.plan_again(&generator.type_name, config, &prior, &model);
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
        Some(prior)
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

/// What a mock apply of a planned create leaves, with a mark on what is invented.
pub fn mock_object(model: &dyn Provider, type_name: &str, planned: &Value, config: &Value) -> Option<Value> {
    let resource = ResourceName { mode: Mode::Managed, type_name: type_name.into(), name: "this".into() };
    let address = &InstanceAddress { module: ModuleInstance::default(), resource, key: Key::None };
    let prior = &Value::null(planned.ty());
    let request = ApplyRequest { address, generation: 0, prior, planned, config, objects: &NoObjects };
    Some(model.apply(&request).ok()?.map_members(|step, value| match step.name() {
        Some("id") if !value.is_known() => "1".into(),
        _ => value.map_unknowns(&mut |open| blank(open).with_marks(Marks::MOCKED)),
    }))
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
