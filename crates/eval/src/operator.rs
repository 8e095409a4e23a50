//! Unary and binary operators.

use simulate_syntax::BinaryOperator::{self, *};
use simulate_syntax::diag::{Diagnostic, Span, has_errors};
use simulate_syntax::{Expr, UnaryOperator};
use simulate_value::{Marks, Number, Type, Value};

use super::Evaluator;
use super::symbols::failure;
use crate::origin::Derivation;

/// The type of an operator's operands, and of its result.
fn signature(operator: BinaryOperator) -> (Type, Type) {
    match operator {
        Or | And => (Type::Bool, Type::Bool),
        Equal | NotEqual => (Type::Dynamic, Type::Bool),
        Less | LessOrEqual | Greater | GreaterOrEqual => (Type::Number, Type::Bool),
        Add | Subtract | Multiply | Divide | Remainder => (Type::Number, Type::Number),
    }
}

fn spelling(operator: BinaryOperator) -> &'static str {
    match operator {
        Or => "||",
        And => "&&",
        Equal => "==",
        NotEqual => "!=",
        Less => "<",
        LessOrEqual => "<=",
        Greater => ">",
        GreaterOrEqual => ">=",
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Remainder => "%",
    }
}

impl Evaluator<'_> {
    fn operand(&mut self, value: &Value, ty: &Type, expr: &Expr) -> Option<Value> {
        let converted = self.convert(value, ty, expr).map_err(|error| {
            let joining = if value.ty() == Type::String && *ty == Type::Number {
                " To join strings, write \"${a}${b}\"."
            } else {
                ""
            };
            self.error(
                &expr.span,
                "Invalid operand",
                format!("This operand is {}, but {error}.{joining}", super::template::brief(value)),
            )
        });
        converted.ok()
    }

    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &Expr, span: &Span) -> Value {
        let ty = if operator == UnaryOperator::Not { Type::Bool } else { Type::Number };
        let (before, value) = (self.diagnostics.len(), self.value(operand));
        let Some(value) = self.operand(&value, &ty, operand).filter(|_| !self.failed_since(before)) else {
            return Value::unknown(ty);
        };
        let result = match (value.as_bool(), value.as_number()) {
            (Some(flag), _) => Value::from(!flag),
            (_, Some(number)) => Value::from(number.negate()),
            _ if value.is_null() => {
                self.error(span, "Operation failed", "The operand is null.");
                return Value::unknown(ty);
            }
            // Terraform drops the marks of an unknown operand.
            _ => {
                let result = self.derived(Value::unknown_not_null(ty), span, &[&value]);
                return self.named_call(result, if operator == UnaryOperator::Not { "!" } else { "-" }, &[&value]);
            }
        };
        result.with_marks(value.marks())
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, left: &Expr, right: &Expr, span: &Span) -> Value {
        let (operand_type, result_type) = signature(operator);
        let ((a, left_errors), (b, right_errors)) = (self.aside(left), self.aside(right));
        let before = self.diagnostics.len();
        let operands = (self.operand(&a, &operand_type, left), self.operand(&b, &operand_type, right));
        let result = match &operands {
            (Some(a), Some(b)) => match short_circuit(operator, (a, &left_errors), (b, &right_errors)) {
                Some((result, errors)) => {
                    self.diagnostics.extend_from_slice(errors);
                    Some(result)
                }
                None if has_errors(&left_errors) || has_errors(&right_errors) => None,
                None => operate(operator, a, b).map_err(|why| self.error(span, "Operation failed", why)).ok(),
            },
            _ => None,
        };
        match result {
            Some(result) => {
                let result = self.derived(result, span, &[&a, &b]).with_marks(a.deep_marks() | b.deep_marks());
                let result = match a.has_symbols() || b.has_symbols() {
                    true => {
                        let [a, b] = [(&a, &left_errors), (&b, &right_errors)]
                            .map(|(value, errors)| if has_errors(errors) { failure() } else { value.clone() });
                        // A conversion keeps a symbol's term, and values of two types are never equal.
                        let kind = |side: &Value| (side.ty(), side.marks().only(Marks::TYPE_UNSURE));
                        let is_converted = a.is_same(&b) && kind(&a) != kind(&b);
                        let b = if is_converted { b.converted() } else { b };
                        self.named_call(result, spelling(operator), &[&a, &b])
                    }
                    false => result,
                };
                let is_negated = operator == BinaryOperator::NotEqual;
                match is_negated || operator == BinaryOperator::Equal {
                    true => self.made(result, || Derivation::Comparison { sides: [a, b], is_negated }),
                    false => result,
                }
            }
            None => {
                self.diagnostics.splice(before..before, left_errors.into_iter().chain(right_errors));
                Value::unknown(result_type)
            }
        }
    }
}

type Operand<'a> = (&'a Value, &'a [Diagnostic]);

/// Either side of `&&` and `||` can decide the result, and then only its errors count. A null acts as false.
fn short_circuit<'a>(
    operator: BinaryOperator,
    left: Operand<'a>,
    right: Operand<'a>,
) -> Option<(Value, &'a [Diagnostic])> {
    let deciding = match operator {
        Or => true,
        And => false,
        _ => return None,
    };
    let truth = |(value, _): Operand| value.is_known().then(|| value.as_bool() == Some(true));
    let (answer, (_, errors)) = match (truth(left), truth(right)) {
        (None, None) if has_errors(left.1) => return None,
        (Some(flag), _) if flag == deciding => (Some(deciding), left),
        (_, Some(flag)) if flag == deciding => (Some(deciding), right),
        (None, _) => (None, left),
        (_, None) => (None, right),
        _ => return None,
    };
    Some((Value::from_answer(answer), errors))
}

fn operate(operator: BinaryOperator, a: &Value, b: &Value) -> Result<Value, &'static str> {
    let or_equal = |strictly: Option<bool>| match (strictly, a.equals(b)) {
        (Some(true), _) | (_, Some(true)) => Some(true),
        (strictly, equal) => strictly.and(equal),
    };
    let arithmetic = |operation: fn(&Number, &Number) -> Option<Number>| match a.as_number().zip(b.as_number()) {
        Some((a, b)) => operation(a, b).map(Value::from).ok_or("The result is not a number, or is out of range."),
        None => Ok(Value::unknown_not_null(Type::Number)),
    };
    Ok(Value::from_answer(match operator {
        Equal => a.equals(b),
        NotEqual => a.equals(b).map(|equal| !equal),
        _ if a.is_null() => return Err("The left operand is null."),
        _ if b.is_null() => return Err("The right operand is null."),
        // Had they differed, or been unknown, one side would have decided.
        Or | And => a.as_bool(),
        Less => a.less_than(b),
        Greater => b.less_than(a),
        LessOrEqual => or_equal(a.less_than(b)),
        GreaterOrEqual => or_equal(b.less_than(a)),
        Add => return arithmetic(Number::add),
        Subtract => return arithmetic(Number::subtract),
        Multiply => return arithmetic(Number::multiply),
        Divide => return arithmetic(Number::divide),
        Remainder => return arithmetic(Number::remainder),
    }))
}
