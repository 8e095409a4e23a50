//! `condition ? yes : no`. Both results are evaluated, because both decide the type.

use simulate_syntax::Expr;
use simulate_syntax::diag::Span;
use simulate_value::{Bound, Marks, Type, Unknown, Value, convert, unify};

use super::symbols::failure;
use super::template::brief;
use super::{Evaluator, Event};
use crate::origin::Derivation;

const INCONSISTENT: &str = "Inconsistent conditional result types";

impl Evaluator<'_> {
    pub(super) fn conditional(&mut self, condition: &Expr, yes: &Expr, no: &Expr, span: &Span) -> Value {
        let (choice, condition_errors) = self.aside(condition);
        let [(if_true, true_errors), (if_false, false_errors)] = [(yes, true), (no, false)].map(|(result, when)| {
            let is_tentative = self.is_tentative || choice.as_bool() == Some(!when);
            let outer = std::mem::replace(&mut self.is_tentative, is_tentative);
            let was_untaken = self.is_untaken;
            self.is_untaken |= choice.as_bool() != Some(when);
            if let Some(tracer) = self.tracer.filter(|_| !self.is_untaken) {
                tracer.chose(span, when);
            }
            let evaluated = self.aside(result);
            self.is_untaken = was_untaken;
            self.is_tentative = outer;
            evaluated
        });
        let Some(ty) = result_type(&if_true, &if_false) else {
            let secret = (if_true.deep_marks() | if_false.deep_marks()).has(Marks::SECRET);
            return self.error(
                &yes.span.to(&no.span),
                INCONSISTENT,
                describe_mismatch(&if_true.ty(), &if_false.ty(), secret),
            );
        };
        self.note(|| Event::Unification(&ty));
        let has_failed = !condition_errors.is_empty();
        self.diagnostics.extend(condition_errors);
        // What is left of a failed condition is still checked for its type.
        if has_failed && (!choice.is_known() || choice.ty().is_primitive()) {
            return Value::unknown(ty);
        }
        if choice.is_null() {
            self.error(&condition.span, "Null condition", "The condition is null, and must be true or false.");
            return Value::unknown(ty);
        }
        let marks = choice.marks() | (if_true.marks() | if_false.marks()).without(Marks::ADDED);
        let has_symbols = if_true.has_symbols() || if_false.has_symbols();
        // A branch that fails on the real values has no type.
        let is_unsure = has_symbols && (!ty.is_primitive() || if_true.is_null() || if_false.is_null());
        let marks = if is_unsure { marks | Marks::TYPE_UNSURE } else { marks };
        if !choice.is_known() {
            if choice.is_symbol() && true_errors.is_empty() && false_errors.is_empty() && if_true.is_same(&if_false) {
                return convert(&if_true, &ty).unwrap_or(if_true).with_marks(marks);
            }
            // Terraform knows the result whatever the condition if both are one number, or null, or empty.
            let is_text =
                matches!(ty, Type::String | Type::Bool) && (if_true.is_never_null() || if_false.is_never_null());
            let may_agree = has_symbols && !is_text && !choice.is_symbol() && if_true.equals(&if_false) != Some(false);
            let inputs = [&choice, &if_true, &if_false];
            let inputs = if may_agree { &inputs[..] } else { &inputs[..1] };
            let result = self.derived(either(&if_true, &if_false, ty), span, inputs).with_marks(marks);
            let [yes, no] = [(&if_true, true_errors), (&if_false, false_errors)].map(|(value, errors)| {
                if errors.is_empty() || !choice.is_symbol() { value.clone() } else { failure() }
            });
            let result = self.named_call(result, "?", &[&choice, &yes, &no]);
            return self.made(result, || Derivation::Choice { condition: choice, if_true, if_false });
        }
        let has_collection =
            [&if_true, &if_false].iter().any(|result| matches!(result.ty(), Type::List(_) | Type::Map(_)));
        let (result, errors, expr) =
            match self.convert(&choice, &Type::Bool, condition).ok().and_then(|it| it.as_bool()) {
                Some(true) => (if_true, true_errors, yes),
                Some(false) => (if_false, false_errors, no),
                None => {
                    let detail = format!(
                        "The condition is {}, and must be true or false. Compare it with something.",
                        brief(&choice)
                    );
                    self.error(&condition.span, "Incorrect condition type", detail);
                    return Value::unknown(ty);
                }
            };
        self.diagnostics.extend(errors);
        let converted = match has_collection && stays_mixed(&result, &ty) {
            true => Err("its members differ in type".to_string()),
            false => self.convert(&result, &ty, expr).map_err(|error| error.to_string()),
        };
        let converted = converted.unwrap_or_else(|error| {
            self.error(
                &expr.span,
                INCONSISTENT,
                format!("Both results must be a {}, but {error}.", ty.friendly_name()),
            );
            Value::unknown(ty)
        });
        converted.with_marks(marks)
    }
}

fn result_type(yes: &Value, no: &Value) -> Option<Type> {
    let is_bare_null =
        |value: &Value| value.is_null() && value.is_untyped() && value.marks().without(Marks::ADDED).is_empty();
    match (yes.ty(), no.ty()) {
        (_, other) if is_bare_null(yes) => Some(other),
        (other, _) if is_bare_null(no) => Some(other),
        (Type::Dynamic, _) | (_, Type::Dynamic) => Some(Type::Dynamic),
        (a, b) => unify(&[a, b]),
    }
}

/// Terraform's quirk: beside a list or map of undecided elements, such as `tolist([])`, the members of a tuple or an
/// object are converted one by one, and not to a common type.
fn stays_mixed(result: &Value, ty: &Type) -> bool {
    let Some(element) = ty.element().filter(|element| element.has_dynamic() && !result.ty().is_collection()) else {
        return false;
    };
    let members = || result.members().map(|(_, member)| member);
    let mut types = members()
        .filter(|member| !member.is_untyped())
        .flat_map(|member| convert(member, element))
        .map(|member| member.ty());
    types.next().is_some_and(|first| types.any(|ty| ty != first))
        && unify(&members().map(Value::ty).collect::<Vec<_>>()).is_some_and(|own| own != *element)
}

/// What is known of a value that is one of two.
fn either(a: &Value, b: &Value, ty: Type) -> Value {
    if a.is_null() && b.is_null() {
        return Value::null(ty);
    }
    let mut unknown = Unknown { not_null: a.is_never_null() && b.is_never_null(), ..Unknown::new(ty) };
    if a.ty() == Type::Number && b.ty() == Type::Number {
        let ((a_lower, a_upper), (b_lower, b_upper)) = (a.number_range(), b.number_range());
        let wider = |(a, b): (Bound, Bound), outwards| match a.number.compare(&b.number) {
            std::cmp::Ordering::Equal => Bound { inclusive: a.inclusive || b.inclusive, ..b },
            order if order == outwards => a,
            _ => b,
        };
        unknown.lower = a_lower.zip(b_lower).map(|bounds| wider(bounds, std::cmp::Ordering::Less).into());
        unknown.upper = a_upper.zip(b_upper).map(|bounds| wider(bounds, std::cmp::Ordering::Greater).into());
    } else if a.ty().is_collection() && a.ty() == b.ty() && !a.is_null() && !b.is_null() {
        let ((a_least, a_most), (b_least, b_most)) = (a.inherited_length_range(), b.inherited_length_range());
        unknown.min_length = a_least.min(b_least);
        unknown.max_length = a_most.zip(b_most).map(|(a, b)| a.max(b));
    }
    unknown.into()
}

/// Names the attributes that some of the objects have and others lack.
fn uneven_attributes<'t>(types: impl Iterator<Item = &'t Type>) -> String {
    let objects: Vec<_> =
        types.filter_map(|ty| if let Type::Object(object) = ty { Some(object) } else { None }).collect();
    let all = objects.iter().flat_map(|object| object.attributes()).map(|(name, _)| name);
    let mut uneven = Vec::from_iter(std::collections::BTreeSet::from_iter(all));
    uneven.retain(|name| objects.iter().any(|object| object.get(name).is_none()));
    if uneven.is_empty() {
        String::new()
    } else {
        format!(": only some have {}", simulate_syntax::phrases::listed(&uneven))
    }
}

/// Finds the first place where the two types disagree. The keys of a secret are not named.
fn describe_mismatch(yes: &Type, no: &Type, is_secret: bool) -> String {
    let (mut place, mut yes, mut no) = (String::new(), yes, no);
    let disagree = |a: &Type, b: &Type| unify(&[a.clone(), b.clone()]).is_none();
    loop {
        let deeper = match (yes, no) {
            _ if is_secret => None,
            (Type::Object(a), Type::Object(b)) => (a.attributes().iter())
                .find_map(|(name, a)| b.get(name).filter(|b| disagree(a, b)).map(|b| (format!(".{name}"), a, b))),
            (Type::Tuple(a), Type::Tuple(b)) => a
                .iter()
                .zip(b.iter())
                .enumerate()
                .find(|(_, (a, b))| disagree(a, b))
                .map(|(i, (a, b))| (format!("[{i}]"), a, b)),
            _ => None,
        };
        let Some((step, a, b)) = deeper else { break };
        (yes, no) = (a, b);
        place += &step;
    }
    let name = |ty: &Type| if is_secret || ty.to_string().len() > 120 { ty.friendly_name() } else { ty.to_string() };
    let place = if place.is_empty() { place } else { format!(" at {place}") };
    if let (Type::Tuple(a), Type::Tuple(b)) = (yes, no)
        && a.len() != b.len()
        && !is_secret
    {
        return format!(
            "Both results must convert to one type, whichever is chosen. The true result{place} has {}, and the false one has {}. \
             Tuples of different lengths can only become lists, whose elements all have one type, and these do not{}. \
             Give the elements the same attributes, with null where one does not apply, or choose by index, \
             which converts nothing: [a, b][condition ? 0 : 1].",
            simulate_syntax::phrases::counted(a.len(), "element"),
            b.len(),
            uneven_attributes(a.iter().chain(b.iter()))
        );
    }
    format!(
        "Both results must convert to one type, whichever is chosen. The true result{place} is {}, and the false one is {}.",
        name(yes),
        name(no)
    )
}
