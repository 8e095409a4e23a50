//! The smallest inputs that still show a fault.

use std::rc::Rc;

use simulate_syntax::diag::Diagnostic;
use simulate_value::{Str, Type, Value};

use super::Space;
use super::inputs::{Case, Slot, members, rebuilt};
use super::trial::{Outcome, Reach};

const MOST_PLANS: usize = 600;

pub type Judge<'a> = &'a mut dyn FnMut(&Case, &Rc<Reach>) -> Outcome;

/// The ranges to try leaving out of so many things: halves, then quarters, and so on.
fn ranges(count: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let sizes =
        std::iter::successors(Some(count), |size| (*size > 1).then(|| size.div_ceil(2))).filter(|size| *size > 0);
    sizes.flat_map(move |size| (0..count).step_by(size).map(move |start| start..count.min(start + size)))
}

/// Leaves out all that `may_go` and that `holds` can do without.
fn thinned<T: Clone>(all: Vec<T>, may_go: impl Fn(&T) -> bool, holds: &mut dyn FnMut(Vec<T>) -> bool) -> Vec<T> {
    let mut is_kept = vec![true; all.len()];
    let kept =
        |flags: &[bool]| Vec::from_iter(all.iter().zip(flags).filter(|(_, it)| **it).map(|(one, _)| one.clone()));
    for range in ranges(all.len()) {
        let mut fewer = is_kept.clone();
        range.filter(|at| may_go(&all[*at])).for_each(|at| fewer[at] = false);
        if fewer != is_kept && holds(kept(&fewer)) {
            is_kept = fewer;
        }
    }
    kept(&is_kept)
}

impl Space {
    /// A smaller case may not bring other faults.
    pub fn shrink(&self, mut case: Case, mut fault: Diagnostic, judge: Judge) -> (Case, Diagnostic) {
        let (mut plans, mut fewest) = (0, usize::MAX);
        let mut holds = |case: &Case| {
            plans += 1;
            let outcome = if plans > MOST_PLANS { return false } else { judge(case, &Rc::default()) };
            let Some(found) = outcome.find(&fault).filter(|_| outcome.faults.len() <= fewest) else { return false };
            (fault, fewest) = (found.clone(), outcome.faults.len());
            true
        };
        holds(&case);
        for _ in 0..2 {
            let may_go = |(name, _): &(_, _)| self.inputs.free.get::<Str>(name).is_none_or(|it| it.default.is_some());
            case = thinned(Vec::from_iter(case), may_go, &mut |fewer| holds(&Case::from_iter(fewer)))
                .into_iter()
                .collect();
            for (name, value) in case.clone() {
                let Some(at) = self.inputs.free.get_index_of(&name) else { continue };
                let mut with = |value: Value| holds(&case.clone().into_iter().chain([(name.clone(), value)]).collect());
                let smaller = self.smaller(value, self.inputs.slot(at), &mut with);
                case.insert(name, smaller);
            }
        }
        (case, fault)
    }

    fn smaller(&self, mut value: Value, slot: Slot, holds: &mut dyn FnMut(Value) -> bool) -> Value {
        let plain = self.inputs.plain(slot);
        if *slot.ty != Type::Dynamic
            && *slot.ty != Type::Bool
            && plain.weight() <= value.weight()
            && (value == plain || holds(plain.clone()))
        {
            return plain;
        }
        let is_padding = value.as_str().is_some_and(|text| text.bytes().all(|byte| byte == b'x'));
        let size = value.as_i64().or(value.as_str().filter(|_| is_padding).map(|text| text.len() as i64));
        if let Some(mut high) = size {
            let (marks, mut low) = (value.marks(), 1);
            while low + 1 < high {
                let middle = low + (high - low) / 2;
                let tried =
                    if is_padding { "x".repeat(middle as usize).into() } else { Value::from(middle) }.with_marks(marks);
                if holds(tried.clone()) { (value, high) = (tried, middle) } else { low = middle }
            }
        }
        let may_go = |(key, _): &(Option<Str>, Value)| match slot.ty {
            Type::Object(object) => key.as_ref().is_none_or(|key| object.is_optional(key) || object.get(key).is_none()),
            other => !matches!(other, Type::Tuple(_)),
        };
        if value.as_mapping().is_none() && value.as_sequence().is_none() {
            return value;
        }
        let mut all = thinned(members(&value), may_go, &mut |fewer| holds(rebuilt(&value, fewer)));
        for at in 0..all.len() {
            let (key, member) = all[at].clone();
            let mut with = |member: Value| {
                let mut all = all.clone();
                all[at].1 = member;
                holds(rebuilt(&value, all))
            };
            all[at].1 = self.smaller(member, slot.inside(key.as_ref(), at), &mut with);
        }
        rebuilt(&value, all)
    }
}
