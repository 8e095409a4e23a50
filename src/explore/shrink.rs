//! The smallest inputs that still show a fault, and whether it is the module's or the made-up values'.

use std::rc::Rc;

use simulate_syntax::diag::{Diagnostic, Kind};
use simulate_syntax::{Expr, ExprKind};
use simulate_value::{Kind as ValueKind, Marks, Str, Term, Type, Unknown, Value};

use super::Space;
use super::code::{computed_key, steps};
use super::inputs::{Case, GUESSED, INVENTED, Slot, members, rebuilt};
use super::trial::{Outcome, Reach, is_rejection};
use crate::sites::Role;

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

    /// Whether the fault holds whatever texts a caller gives, or turns on a value that the module invites.
    pub fn is_the_modules(&self, case: &Case, fault: &Diagnostic, judge: Judge) -> bool {
        let Some((code, span)) = self.codes.last().zip(fault.span.as_ref()) else { return true };
        let input = |name| self.inputs.free.get::<Str>(name);
        let base = self.inputs.base();
        let chosen = Vec::from_iter(case.iter().filter(|(name, value)| base.get(*name) != Some(*value)));
        let is_invited = chosen.iter().any(|(name, value)| {
            input(name).is_some_and(|it| it.has_validations)
                && value.ty().is_primitive()
                && !value.marks().has(INVENTED)
        });
        // The provider tells the caller just what a validation would.
        let is_passed_on = || {
            let is_omitted = fault.summary.starts_with("Insufficient") && !chosen.is_empty();
            is_omitted
                || code.site_at(span).is_none_or(|site| matches!(site.role, Role::Argument(..)) && is_bare(&site.expr))
        };
        // It takes two arguments to conflict, so the other is the module's own.
        let is_half_own =
            fault.summary.starts_with("Conflicting") && matches!(chosen[..], [(_, only)] if leaves(only) <= 1);
        let quotes_own = fault
            .summary
            .split_once("name: ")
            .is_some_and(|(_, name)| !case.values().any(|given| given.to_string().contains(name)));
        let is_callers = fault.is(&Kind::Rejected) && !is_invited && !is_half_own && !quotes_own && is_passed_on();
        // What is wrong with objects that the caller spells out is the caller's.
        let spells_out = |value: &Value| value.members().any(|(_, member)| member.as_mapping().is_some());
        let is_spelt_out = fault.rule.is_some() && chosen.iter().any(|(_, value)| spells_out(value));
        if fault.is(&Kind::UnreadableFile) || is_callers || is_spelt_out {
            return false;
        }
        let has_guess = case.values().any(|value| value.deep_marks().has(GUESSED));
        let is_key = |expr: &Expr| matches!(&*expr.kind, ExprKind::For(each) if each.key.as_ref().is_some_and(|key| key.span == *span));
        let picks = |expr: &Expr| {
            let is_variable = |key: &Expr| key.reference().is_some_and(|it| &*it.root == "var" && it.steps.len() == 1);
            let is_table = expr.reference().is_some_and(|it| &*it.root == "local");
            is_table
                && steps(expr)
                    .iter()
                    .any(|step| step.span.contains(span) && computed_key(step).is_some_and(is_variable))
        };
        if !has_guess && (is_half_own || code.is_within(span, is_key) || code.is_within(span, picks)) {
            return true;
        }
        // A list and the number of its elements are the caller's to keep in step.
        let is_input = |expr: &Expr| expr.reference().is_some_and(|it| &*it.root == "var");
        let is_counted = |expr: &Expr| match &*expr.kind {
            ExprKind::Call(call) => &*call.name == "element" && call.arguments.first().is_some_and(is_input),
            _ => {
                is_input(expr)
                    && steps(expr).iter().any(|step| step.span.contains(span) && computed_key(step).is_some())
            }
        };
        if code.is_within(span, is_counted)
            && chosen.iter().any(|(_, it)| it.as_number().is_some() && it.marks().has(INVENTED))
        {
            return false;
        }
        let mut count = 0;
        let veil = |(name, value): (&Str, &Value)| {
            let slot = self.inputs.free.get_index_of(name).map(|at| self.inputs.slot(at));
            (
                name.clone(),
                slot.map_or_else(|| value.clone(), |slot| veiled(value, slot, is_rejection(fault), &mut count)),
            )
        };
        let veiled = Case::from_iter(case.iter().map(veil));
        count == 0 || judge(&veiled, &Reach::watching(Some(span))).has_failed_there
    }
}

fn leaves(value: &Value) -> usize {
    if value.ty().is_primitive() { 1 } else { value.members().map(|(_, member)| leaves(member)).sum() }
}

/// Whether an expression only hands a caller's value on.
fn is_bare(expr: &Expr) -> bool {
    match &*expr.kind {
        ExprKind::Literal(_) => true,
        ExprKind::Reference(reference) => &*reference.root != "local",
        ExprKind::Call(call) => {
            ["coalesce", "lookup", "try"].contains(&&*call.name) && call.arguments.iter().all(is_bare)
        }
        ExprKind::Conditional(_, yes, no) => is_bare(yes) && is_bare(no),
        _ => false,
    }
}

/// With a symbol for each made-up text, which starts as the text does, and on request for each made-up number.
fn veiled(value: &Value, slot: Slot, with_numbers: bool, count: &mut usize) -> Value {
    // A map of plain values or lists often stands for an object, whose keys its description gives.
    let is_record = match slot.ty {
        Type::Map(element) if **element == Type::Dynamic => slot.depth > 0,
        Type::Map(element) if matches!(**element, Type::Object(_) | Type::Map(_)) => false,
        Type::Map(_) => slot.depth > 0 || !value.entries().is_empty(),
        _ => false,
    };
    let ty = match value.kind() {
        _ if value.marks().has(GUESSED) => Type::Dynamic,
        ValueKind::Object(_) | ValueKind::Map(_) if is_record => slot.ty.clone(),
        ValueKind::String(_) if value.marks().has(INVENTED) => Type::String,
        ValueKind::Number(_) if value.marks().has(INVENTED) && with_numbers => Type::Number,
        ValueKind::Null(_) | ValueKind::Bool(_) | ValueKind::Number(_) | ValueKind::String(_) => return value.clone(),
        _ => {
            let all = members(value);
            let inside = |(at, (key, one)): (usize, &(Option<Str>, Value))| {
                (key.clone(), veiled(one, slot.inside(key.as_ref(), at), with_numbers, count))
            };
            return rebuilt(value, Vec::from_iter(all.iter().enumerate().map(inside)));
        }
    };
    *count += 1;
    let term = Some(Term::answer("an input", [value.without_marks_deep(Marks::ALL)]));
    let start = value.as_str().filter(|_| ty == Type::String).unwrap_or_default();
    if ty == Type::Dynamic {
        Value::dynamic().with_term(term)
    } else {
        Unknown { term, min_length: value.entries().len(), ..Unknown::not_null(ty).starting_with(start) }.into()
    }
}
