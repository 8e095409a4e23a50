//! Whether a fault is the module's, or that of the made-up values.

use simulate_syntax::diag::{Diagnostic, Kind, Span};
use simulate_syntax::{Expr, ExprKind};
use simulate_value::{Kind as ValueKind, Marks, Str, Term, Type, Unknown, Value};

use super::Space;
use super::code::{computed_key, steps};
use super::inputs::{Case, GUESSED, INVENTED, Slot, members, rebuilt};
use super::shrink::Judge;
use super::trial::{Reach, is_rejection};
use crate::sites::{Code, Role};

/// The inputs of a case that differ from the plainest ones.
type Chosen<'a> = [(&'a Str, &'a Value)];

impl Space {
    /// Whether the fault holds whatever texts a caller gives, or turns on a value that the module invites.
    pub fn is_the_modules(&self, case: &Case, fault: &Diagnostic, judge: Judge) -> bool {
        let Some((code, span)) = self.codes.last().zip(fault.span.as_ref()) else { return true };
        let base = self.inputs.base();
        let chosen = &Vec::from_iter(case.iter().filter(|(name, value)| base.get(*name) != Some(*value)));
        let is_half_own = conflicts_with_own(fault, chosen);
        // The provider tells the caller just what a validation would.
        let is_callers = fault.is(&Kind::Rejected)
            && !(self.is_invited(chosen) || is_half_own || quotes_own_name(fault, case))
            && is_passed_on(fault, chosen, code, span);
        // What is wrong with objects that the caller spells out is the caller's.
        let spells_out = |value: &Value| value.members().any(|(_, member)| member.as_mapping().is_some());
        let is_spelt_out = fault.rule.is_some() && chosen.iter().any(|(_, value)| spells_out(value));
        if fault.is(&Kind::UnreadableFile) || is_callers || is_spelt_out {
            return false;
        }
        let has_guess = case.values().any(|value| value.deep_marks().has(GUESSED));
        let is_about_keys = |expr: &Expr| makes_key(expr, span) || picks_from_own_table(expr, span);
        if !has_guess && (is_half_own || code.is_within(span, is_about_keys)) {
            return true;
        }
        // A list and the number of its elements are the caller's to keep in step.
        let has_count = chosen.iter().any(|(_, it)| it.as_number().is_some() && it.marks().has(INVENTED));
        !(has_count && code.is_within(span, |expr| counts_into_input(expr, span)))
            && self.holds_for_any_text(case, fault, span, judge)
    }

    /// Whether a validation has let one of the module's own values pass.
    fn is_invited(&self, chosen: &Chosen) -> bool {
        chosen.iter().any(|(name, value)| {
            self.inputs.free.get(*name).is_some_and(|input| input.has_validations)
                && value.ty().is_primitive()
                && !value.marks().has(INVENTED)
        })
    }

    fn holds_for_any_text(&self, case: &Case, fault: &Diagnostic, span: &Span, judge: Judge) -> bool {
        let mut count = 0;
        let veil = |(name, value): (&Str, &Value)| {
            let slot = self.inputs.free.get_index_of(name).map(|at| self.inputs.slot(at));
            let veiled = slot.map(|slot| veiled(value, slot, is_rejection(fault), &mut count));
            (name.clone(), veiled.unwrap_or_else(|| value.clone()))
        };
        let veiled = Case::from_iter(case.iter().map(veil));
        count == 0 || judge(&veiled, &Reach::watching(Some(span))).has_failed_there
    }
}

/// It takes two arguments to conflict, so if the caller gives one, the other is the module's own.
fn conflicts_with_own(fault: &Diagnostic, chosen: &Chosen) -> bool {
    fault.summary.starts_with("Conflicting") && matches!(chosen, [(_, only)] if leaves(only) <= 1)
}

fn quotes_own_name(fault: &Diagnostic, case: &Case) -> bool {
    let is_given = |name| case.values().any(|given| given.to_string().contains(name));
    fault.summary.split_once("name: ").is_some_and(|(_, name)| !is_given(name))
}

fn is_passed_on(fault: &Diagnostic, chosen: &Chosen, code: &Code, span: &Span) -> bool {
    let is_omitted = fault.summary.starts_with("Insufficient") && !chosen.is_empty();
    is_omitted || code.site_at(span).is_none_or(|site| matches!(site.role, Role::Argument(..)) && is_bare(&site.expr))
}

fn makes_key(expr: &Expr, span: &Span) -> bool {
    matches!(&*expr.kind, ExprKind::For(each) if each.key.as_ref().is_some_and(|key| key.span == *span))
}

fn picks_from_own_table(expr: &Expr, span: &Span) -> bool {
    let is_variable = |key: &Expr| key.reference().is_some_and(|it| &*it.root == "var" && it.steps.len() == 1);
    starts_with(expr, "local") && key_at(expr, span).is_some_and(is_variable)
}

fn counts_into_input(expr: &Expr, span: &Span) -> bool {
    match &*expr.kind {
        ExprKind::Call(call) => {
            &*call.name == "element" && call.arguments.first().is_some_and(|list| starts_with(list, "var"))
        }
        _ => starts_with(expr, "var") && key_at(expr, span).is_some(),
    }
}

fn starts_with(expr: &Expr, root: &str) -> bool {
    expr.reference().is_some_and(|it| &*it.root == root)
}

/// The computed key of the step that `span` is in.
fn key_at<'e>(expr: &'e Expr, span: &Span) -> Option<&'e Expr> {
    steps(expr).iter().filter(|step| step.span.contains(span)).find_map(computed_key)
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
