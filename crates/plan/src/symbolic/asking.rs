//! Asking a provider about objects that hold symbols. It gets stand-ins, and the symbols are put back in its answer.

use std::collections::BTreeSet;

use simulate_provider::{
    Answer, AnswerSource, ApplyRequest, PlanRequest, Planned, ProviderResult, ReadRequest, proposed_new,
};
use simulate_value::symbol::StandIns;
use simulate_value::{Kind, Marks, Type, Value};

use super::could_be;
use crate::resource::Instance;

/// Whether it is a symbol whose stand-in is only false or empty.
fn is_blanked(value: &Value) -> bool {
    value.is_symbol() && !StandIns::can_tell(&value.ty())
}

fn blanked_in(value: &Value) -> BTreeSet<u128> {
    let unknowns = if value.has_symbols() { value.unknowns() } else { Vec::new() };
    unknowns.iter().filter(|(_, unknown)| is_blanked(unknown)).map(|(_, unknown)| unknown.digest()).collect()
}

/// `config`, unknown wherever blank stand-ins would hide a difference from `prior`.
fn blurred(config: &Value, prior: &Value) -> Value {
    match config.kind() {
        _ if config.is_null() || !(config.has_symbols() || prior.has_symbols()) => config.clone(),
        _ if (is_blanked(config) || is_blanked(prior)) && !config.is_same(prior) => Value::unknown(config.ty()),
        Kind::Set(_) if !prior.is_null() && blanked_in(config) != blanked_in(prior) => Value::unknown(config.ty()),
        Kind::Set(_) => config.clone(),
        _ => config.map_members(|step, member| blurred(member, prior.member(step).unwrap_or(&Value::NULL))),
    }
}

/// `answer`, with the value of `given` wherever that was `asked` as an unknown, or is a symbol that `is_lost`.
fn put_back(answer: &Value, given: &Value, asked: &Value, is_lost: fn(&Value) -> bool) -> Value {
    let was_blurred = !asked.is_known() && asked.term().is_none() && (given.is_known() || given.is_symbol());
    let is_dropped = answer.is_null() || answer.as_str() == Some("");
    if was_blurred || (given.is_symbol() && (is_lost(given) || is_dropped)) {
        return given.clone();
    }
    if !given.has_symbols() && asked.is_wholly_known() {
        return answer.clone();
    }
    // Blank stand-ins have made two elements one.
    if matches!(answer.kind(), Kind::Set(_)) && answer.elements().len() < given.elements().len() {
        return given.clone();
    }
    let mut free = Vec::from_iter(given.elements());
    answer.map_members(|step, member| {
        let counterparts = match answer.kind() {
            Kind::Set(_) => {
                let fitting = (0..free.len()).filter(|at| could_be(free[*at], member));
                let found = fitting.min_by_key(|at| distance(free[*at], member)).map(|at| free.remove(at));
                found.filter(|element| element.is_known()).map(|element| (element, element))
            }
            _ => given.member(step).zip(asked.member(step)),
        };
        counterparts.map_or_else(|| member.clone(), |(given, asked)| put_back(member, given, asked, is_lost))
    })
}

/// How many of the members that are set in `given` are otherwise in `answer`.
fn distance(given: &Value, answer: &Value) -> usize {
    given.entries().iter().filter(|(name, value)| !value.is_null() && !value.is_same(answer.get_or_null(name))).count()
}

/// A mock may make as many of something as a number says. In a set, the numbers keep the elements apart.
fn with_small_numbers(value: &Value) -> Value {
    match value.kind() {
        Kind::Unknown(_) if value.is_symbol() && value.ty() == Type::Number => 1_i64.into(),
        Kind::Set(_) => value.clone(),
        _ if value.has_symbols() => value.map_members(|_, member| with_small_numbers(member)),
        _ => value.clone(),
    }
}

impl Instance<'_> {
    pub fn stood_in(&self, value: &Value) -> Value {
        match value.has_symbols() {
            true => self.walker.stand_ins.borrow_mut().replace(value, &self.binding.schema.block.ty()),
            false => value.clone(),
        }
    }

    fn restored(&self, answer: &Value) -> Value {
        self.walker.stand_ins.borrow().restore(answer)
    }

    pub(super) fn plan_plainly(&self, prior: &Value, config: &Value) -> ProviderResult<Planned> {
        let (prior, config) = (&self.stood_in(prior), &self.stood_in(config));
        let proposed = &proposed_new(&self.binding.schema.block, prior, config);
        let planned =
            self.provider.plan(&PlanRequest { type_name: &self.resource.name.type_name, prior, config, proposed })?;
        Ok(Planned { value: self.restored(&planned.value), ..planned })
    }

    /// Neither value has marks.
    pub fn provider_plan(&self, prior: &Value, config: &Value) -> ProviderResult<Planned> {
        if !prior.has_symbols() && !config.has_symbols() {
            return self.plan_plainly(prior, config);
        }
        let config = &self.without_idle_conversions(prior, config);
        let attributes = &self.binding.schema.block.attributes;
        let left_out = self.computed_blocks_left_out(prior, config);
        let is_kept = |name: &str| {
            left_out.contains(&name)
                || (config.get_or_null(name).is_null() && attributes.get(name).is_none_or(|one| one.computed))
        };
        let asked = blurred(config, prior).map_members(|step, value| {
            let name = step.name().unwrap_or_default();
            if left_out.contains(&name) {
                return config.get_or_null(name).clone();
            }
            let is_removed = value.is_null() && is_blanked(prior.get_or_null(name)) && !is_kept(name);
            if is_removed { Value::unknown(value.ty()) } else { value.clone() }
        });
        let mut planned = match self.plan_plainly(prior, &asked) {
            Ok(planned) => Planned { value: put_back(&planned.value, config, &asked, is_blanked), ..planned },
            Err(_) => self.plan_around_symbols(prior, config)?,
        };
        let kept = prior.entries().iter().filter(|(name, old)| {
            old.has_symbols()
                && is_kept(name)
                && !blanked_in(old).is_empty()
                && planned.value.get_or_null(name).is_known()
        });
        planned.value = planned.value.with_attributes(kept.map(|(name, old)| (&**name, old.clone())));
        Ok(Planned { value: self.without_borrowed_types(planned.value, config), ..planned })
    }

    /// An unknown of any type, such as the `output` of a `terraform_data`, may have taken its type from a stand-in.
    fn without_borrowed_types(&self, planned: Value, config: &Value) -> Value {
        let attributes = &self.binding.schema.block.attributes;
        let of_any_type = || attributes.iter().filter(|(_, it)| it.ty == Type::Dynamic).map(|(name, _)| &**name);
        let is_untyped = |value: &Value| value.has_symbols() && value.ty().has_dynamic();
        if !of_any_type().any(|name| is_untyped(config.get_or_null(name))) {
            return planned;
        }
        let is_awaited = |name: &&str| planned.get(name).is_some_and(|value| !value.is_known() && !value.is_symbol());
        planned.with_attributes(of_any_type().filter(is_awaited).map(|name| (name, Value::dynamic())))
    }

    /// The blocks that the provider filled in as symbols. Only its plan for a new object shows that it computes a block.
    fn computed_blocks_left_out<'v>(&self, prior: &'v Value, config: &Value) -> Vec<&'v str> {
        let is_left_out = |name: &str| config.get_or_null(name).as_sequence().is_some_and(<[Value]>::is_empty);
        let blanked = prior.entries().iter().filter(|(name, old)| is_blanked(old) && is_left_out(name));
        let mut names = Vec::from_iter(blanked.map(|(name, _)| &**name));
        if !names.is_empty() {
            let created = self.plan_plainly(&Value::null(prior.ty()), config);
            names.retain(|name| created.as_ref().is_ok_and(|created| !created.value.get_or_null(name).is_known()));
        }
        names
    }

    /// For a provider that refuses a stand-in: an argument with symbols is unknown, or if it is as before, left out.
    fn plan_around_symbols(&self, prior: &Value, config: &Value) -> ProviderResult<Planned> {
        let symbolic =
            || config.entries().iter().filter(|(_, value)| value.has_symbols()).map(|(name, value)| (&**name, value));
        let is_as_before = |name: &str, value: &Value| value.is_same(prior.get_or_null(name));
        let left_out = symbolic()
            .filter(|(name, value)| is_as_before(name, value))
            .map(|(name, value)| (name, Value::null(value.ty())));
        let unknown = symbolic().map(|(name, value)| (name, Value::unknown(value.ty())));
        let planned = self
            .plan_plainly(&prior.with_attributes(left_out.clone()), &config.with_attributes(unknown.chain(left_out)))?;
        Ok(Planned {
            value: planned.value.with_attributes(symbolic().map(|(name, value)| (name, value.clone()))),
            ..planned
        })
    }

    /// What is invented has [`Marks::MOCKED`]. What the provider cannot make up from symbols stays unknown.
    pub fn provider_apply(
        &self,
        request: ApplyRequest,
        apply: impl Fn(&ApplyRequest) -> ProviderResult<Value>,
    ) -> ProviderResult<Value> {
        let ApplyRequest { prior, planned, config, .. } = request;
        if ![prior, planned, config].iter().any(|value| value.has_symbols()) {
            return apply(&request);
        }
        let small = |value: &Value| self.stood_in(&with_small_numbers(value));
        let applied =
            apply(&ApplyRequest { prior: &small(prior), planned: &small(planned), config: &small(config), ..request });
        let given = planned.map_unknowns(&mut |one| if one.is_symbol() { one.clone() } else { Value::null(one.ty()) });
        Ok(applied
            .map_or_else(|_| planned.clone(), |object| put_back(&self.restored(&object), &given, &given, |_| true)))
    }

    /// The answer to a read whose arguments hold symbols, if the provider works it out from those alone.
    pub fn provider_read_symbols(&self, request: ReadRequest) -> Option<Answer> {
        let config = Some(request.config).filter(|config| config.is_determined() && blanked_in(config).is_empty())?;
        let answer = self.provider.read(&ReadRequest { config: &self.stood_in(config), ..request }).ok()?;
        // An attribute that shows no symbol may have been worked out from a stand-in.
        let value = self.restored(&answer.value).map_members(|step, value| match config.member(step) {
            Some(given) if !given.is_null() => given.clone(),
            _ if value.has_symbols() || value.is_null() => value.without_marks_deep(Marks::MOCKED),
            _ => Value::unknown(value.ty()),
        });
        (answer.source == AnswerSource::Computed).then_some(Answer { value, source: answer.source })
    }
}
