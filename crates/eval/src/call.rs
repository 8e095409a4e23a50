//! Function calls, and what functions may ask of the evaluator.

use std::cell::{Cell, RefCell};
use std::io;
use std::path::{Path, PathBuf};

use simulate_stdlib::{CallContext, CallError, Function, LazyArguments, Phase};
use simulate_syntax::diag::{Diagnostic, Source, Span, did_you_mean};
use simulate_syntax::{self as syntax, Call, Expr, ExprKind, Reference};
use simulate_value::{Type, Value};

use super::template::brief;
use super::{Evaluator, Event, Runtime, Scope, TypeConstraint};
use crate::dialect::ONLY_OPENTOFU;
use crate::origin::{Cause, Derivation};

impl<'a> Evaluator<'a> {
    pub(super) fn call(&mut self, call: &Call, span: &Span) -> Value {
        if self.scope.defines(&call.name) {
            return self.call_in_scope(call, span);
        }
        let function = match self.function(&call.name) {
            Ok(function) => function,
            Err(error) if error.is_unsupported && self.is_lenient => return self.call_not_run(call, span),
            Err(error) => return self.report(error.at(&call.name_span)),
        };
        self.note(|| Event::Call(function));
        if matches!(function.name, "bcrypt" | "timestamp" | "uuid") {
            self.runtime.impure_calls.update(|count| count + 1);
        }
        let context = Context { runtime: self.runtime, scope: self.scope };
        let Some(expanded) = self.expanded_arguments(call) else { return Value::dynamic() };
        let written = &call.arguments[..call.arguments.len() - usize::from(call.expands)];
        if let Some(unknown) = expanded.as_ref().filter(|expanded| !expanded.is_known()) {
            let result = self.derived(Value::dynamic(), span, &[unknown]);
            if !unknown.is_symbol() {
                return result;
            }
            let arguments: Vec<Value> = written.iter().map(|argument| self.or_failure(argument)).collect();
            let operands: Vec<&Value> = arguments.iter().chain([unknown]).collect();
            return self.named_call(result, &format!("{}...", function.name), &operands);
        }
        let expanded =
            expanded.iter().flat_map(|all| all.elements().iter().map(|one| one.clone().with_marks(all.marks())));
        let (result, inputs) = if function.is_lazy() {
            let (named_before, was_tentative) = (self.symbols_named, self.is_tentative);
            self.is_tentative |= function.name == "can";
            let lazy = Lazy::new(self, written, expanded.collect());
            let result = function.call_lazy(&lazy, &context);
            let (seen, asked) = (lazy.seen.into_inner(), lazy.asked.get());
            self.is_tentative = was_tentative;
            let result = match (result, function.name, seen.last()) {
                (Ok(result), "try" | "can", Some(last)) if last.has_symbols() && !result.is_wholly_known() => {
                    let may_fail = self.symbols_named > named_before;
                    Ok(self.symbolic_attempt(
                        function,
                        result,
                        last,
                        may_fail.then(|| &written[asked.min(written.len())..]),
                    ))
                }
                (Ok(result), ..) if seen.iter().any(Value::has_symbols) => {
                    Ok(self.symbolic_call(function, result, &seen, |_| None))
                }
                (result, ..) => result,
            };
            (result, seen)
        } else {
            let before = self.diagnostics.len();
            let mut arguments = self.apart(written, Self::value);
            arguments.extend(expanded);
            // A template may call an impure function.
            let inputs = if function.name.starts_with("template") { &[] } else { &arguments[..] };
            let result = match self.failed_since(before) {
                true => Err(CallError::Reported),
                false => match self.searched(function.name, &arguments, span) {
                    Some(found) => Ok(found),
                    None => self.runtime.result_cache.recall_or(span, inputs, || function.call(&arguments, &context)),
                },
            };
            let result = result.map(|result| match arguments.iter().any(Value::has_symbols) {
                true => self.symbolic_call(function, result, &arguments, |others| function.call(others, &context).ok()),
                false => result,
            });
            // Terraform names every argument of the wrong type, whatever else is amiss.
            let mut errors = match result {
                Err(CallError::Reported | CallError::Argument { .. }) => function.mistyped(&arguments),
                _ => Vec::new(),
            };
            let last = errors.pop();
            self.diagnostics
                .extend(errors.into_iter().filter_map(|error| call_diagnostic(error, function, call, span)));
            (last.map_or(result, Err), arguments)
        };
        match result {
            Ok(result) => {
                let new_values = result.weight().saturating_sub(inputs.iter().map(Value::weight).sum());
                self.spend(
                    result.as_str().map_or(new_values.saturating_mul(super::STEPS_IN_A_VALUE), |text| {
                        text.len() / super::BYTES_IN_A_STEP
                    }),
                    span,
                );
                let result = self.caused(result, || match inputs.iter().all(Value::is_wholly_known) {
                    true => Cause::Impure { span: span.clone(), function: call.name.clone() },
                    false => Cause::Derived { span: span.clone(), inputs: inputs.clone() },
                });
                self.made(result, || Derivation::Call { function: call.name.clone(), arguments: inputs })
            }
            Err(error) => {
                self.has_met_guess |= super::lenient::hashes_a_file(&call.name);
                call_diagnostic(error, function, call, span).map_or_else(Value::dynamic, |error| self.report(error))
            }
        }
    }

    fn call_in_scope(&mut self, call: &Call, span: &Span) -> Value {
        let Some(mut arguments) = call.arguments.iter().map(|one| self.checked(one)).collect::<Option<Vec<_>>>() else {
            return Value::dynamic();
        };
        if let Some(last) = arguments.pop_if(|last| call.expands && last.as_sequence().is_some()) {
            arguments.extend(last.elements().iter().cloned());
        }
        // With the real values, it might fail.
        let result = self.scope.call(&call.name, &arguments, span).unwrap_or_else(|error| self.report(error));
        self.symbols_named += usize::from(result.is_symbol());
        result
    }

    fn function(&self, name: &str) -> Result<&'static Function, Diagnostic> {
        if !self.scope.has_functions() {
            return Err(Diagnostic::error("Function calls not allowed", "Only a literal value can stand here."));
        }
        if let Some((provider, name)) = name.strip_prefix("provider::").and_then(|rest| rest.split_once("::")) {
            return self.scope.provider_function(provider, name);
        }
        let summary = if name.contains("::") { "Unknown provider function" } else { "Call to unknown function" };
        let name = name.strip_prefix("core::").unwrap_or(name);
        if let Some((_, today)) =
            [("list", "tolist([a, b])"), ("map", "tomap({ a = b })")].iter().find(|old| old.0 == name)
        {
            let detail = format!("Terraform no longer has the {name} function. Write {today}.");
            return Err(Diagnostic::error("Error in function call", detail));
        }
        if name.starts_with("file") && !self.scope.has_files() {
            let detail = format!("templatestring may not read files. Call {name} outside, and pass its result in.");
            return Err(Diagnostic::error("Error in function call", detail));
        }
        if let Some(function) = simulate_stdlib::OPENTOFU_FUNCTIONS.iter().find(|function| function.name == name) {
            let detail = format!("There is no function {name:?}. {ONLY_OPENTOFU}");
            return if self.runtime.is_opentofu() { Ok(function) } else { Err(Diagnostic::error(summary, detail)) };
        }
        let absent = if self.runtime.is_console.get() { "plantimestamp" } else { "type" };
        let built_in = simulate_stdlib::lookup(name).filter(|_| name != absent);
        built_in.or_else(|| self.scope.extra_function(name)).ok_or_else(|| {
            let hint = did_you_mean(name, simulate_stdlib::functions().map(|function| function.name));
            Diagnostic::error(summary, format!("There is no function {name:?}.{hint}"))
        })
    }

    /// The argument before `...`, if there is one; the outer `None` follows an error.
    fn expanded_arguments(&mut self, call: &Call) -> Option<Option<Value>> {
        let Some(last) = call.arguments.last().filter(|_| call.expands) else { return Some(None) };
        let value = self.checked(last)?;
        if value.is_null() || !matches!(value.ty(), Type::Dynamic | Type::List(_) | Type::Set(_) | Type::Tuple(_)) {
            let detail = format!("This is {}, and ... needs a list, set or tuple.", brief(&value));
            self.error(&last.span, "Invalid expanding argument value", detail);
            return None;
        }
        Some(Some(value))
    }
}

fn call_diagnostic(error: CallError, function: &Function, call: &Call, span: &Span) -> Option<Diagnostic> {
    let argument = |index: usize| call.arguments.get(index).or(call.arguments.last()).map_or(span, place_of);
    let usage = || format!("Call it as {}.", function.signature());
    Some(match error {
        CallError::TooFewArguments => {
            let length = span.text().len();
            Diagnostic::error("Not enough function arguments", usage()).at(&span.part(length.saturating_sub(1), length))
        }
        CallError::TooManyArguments { allowed } => {
            Diagnostic::error("Too many function arguments", usage()).at(argument(allowed))
        }
        CallError::Argument { index, message } => {
            let detail = format!("{} cannot take this as {:?}: {message}.", call.name, function.parameter_name(index));
            Diagnostic::error("Invalid function argument", detail).at(argument(index))
        }
        CallError::Failed(message) => Diagnostic::error(
            "Error in function call",
            format!("{} failed: {}.", call.name, message.trim_end_matches('.')),
        )
        .at(span),
        CallError::Unsupported(message) => {
            Diagnostic::unsupported(format!("{}: {}.", call.name, message.trim_end_matches('.'))).at(span)
        }
        CallError::Reported => return None,
    })
}

/// Terraform blames the start of an argument, which in a heredoc or in parentheses may be on a later line.
fn place_of(argument: &Expr) -> &Span {
    let first = match &*argument.kind {
        ExprKind::Parentheses(inner) => Some(inner),
        ExprKind::Template(parts) => parts.first(),
        _ => None,
    };
    first.map(place_of).filter(|first| first.start().line > argument.span.start().line).unwrap_or(&argument.span)
}

struct Lazy<'e, 'a> {
    evaluator: RefCell<&'e mut Evaluator<'a>>,
    written: &'e [Expr],
    expanded: Vec<Value>,
    /// The values that the function got.
    seen: RefCell<Vec<Value>>,
    /// How many of the arguments it has come to.
    asked: Cell<usize>,
}

impl<'e, 'a> Lazy<'e, 'a> {
    fn new(evaluator: &'e mut Evaluator<'a>, written: &'e [Expr], expanded: Vec<Value>) -> Self {
        Lazy { evaluator: RefCell::new(evaluator), written, expanded, seen: RefCell::default(), asked: Cell::new(0) }
    }

    fn constraint(&self, index: usize) -> Result<TypeConstraint, CallError> {
        let expr = self.written.get(index).ok_or_else(|| CallError::argument(index, "a type must be written here"))?;
        TypeConstraint::parse(expr).map_err(|error| {
            self.evaluator.borrow_mut().report(error);
            CallError::Reported
        })
    }

    fn get(
        &self,
        index: usize,
        evaluate: impl FnOnce(&mut Evaluator, &Expr) -> Result<Value, CallError>,
    ) -> Result<Value, CallError> {
        self.asked.set(index + 1);
        let value = match self.written.get(index) {
            Some(expr) => evaluate(&mut self.evaluator.borrow_mut(), expr)?,
            None => self.expanded.get(index - self.written.len()).cloned().ok_or(CallError::TooFewArguments)?,
        };
        self.seen.borrow_mut().push(value.clone());
        Ok(value)
    }
}

impl LazyArguments for Lazy<'_, '_> {
    fn count(&self) -> usize {
        self.written.len() + self.expanded.len()
    }

    fn evaluate(&self, index: usize) -> Result<Value, CallError> {
        self.get(index, |evaluator, expr| {
            let outer = evaluator.is_tentative;
            evaluator.is_tentative |= index + 1 < self.count();
            let (value, errors) = evaluator.aside(expr);
            evaluator.is_tentative = outer;
            match errors.into_iter().next() {
                _ if !evaluator.refusals.is_empty() => Err(CallError::Reported),
                Some(error) => Err(CallError::Failed(format!("{}: {}", error.summary, error.detail))),
                None => Ok(value),
            }
        })
    }

    fn require(&self, index: usize) -> Result<Value, CallError> {
        self.get(index, |evaluator, expr| evaluator.checked(expr).ok_or(CallError::Reported))
    }

    fn type_constraint(&self, index: usize) -> Result<Type, CallError> {
        Ok(self.constraint(index)?.ty)
    }

    fn fill_defaults(&self, index: usize, value: Value) -> Result<Value, CallError> {
        Ok(self.constraint(index)?.fill_defaults(&value))
    }

    fn is_reference(&self, index: usize) -> bool {
        self.written.get(index).is_some_and(|expr| expr.reference().is_some())
    }
}

struct Context<'a> {
    runtime: &'a Runtime,
    scope: &'a dyn Scope,
}

impl CallContext for Context<'_> {
    fn phase(&self) -> Phase {
        self.runtime.phase
    }

    fn now(&self) -> i64 {
        self.runtime.now
    }

    fn random_bytes(&self, bytes: &mut [u8]) {
        self.runtime.fill_random(bytes);
    }

    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.runtime.host.read(path)
    }

    fn is_directory(&self, path: &Path) -> io::Result<bool> {
        self.runtime.host.is_directory(path)
    }

    fn list_directory(&self, path: &Path) -> io::Result<Vec<(String, bool)>> {
        Ok(self.runtime.host.list(path)?.into_iter().map(|entry| (entry.name, entry.is_directory)).collect())
    }

    fn root_directory(&self) -> PathBuf {
        self.runtime.host.root()
    }

    fn home_directory(&self) -> Option<PathBuf> {
        self.runtime.host.variable("HOME").map(PathBuf::from)
    }

    fn render_template(&self, name: &str, source: &str, variables: &Value, is_file: bool) -> Result<Value, CallError> {
        if self.runtime.is_in_template.get() {
            return Err(CallError::Failed("a template cannot render another template".into()));
        }
        let template = self.parsed_template(name, source).map_err(|error| match error {
            CallError::Failed(message) if !is_file => CallError::Argument { index: 0, message },
            other => other,
        })?;
        check_template_variables(&template, variables)?;
        let scope = TemplateScope { variables, is_file, outer: self.scope };
        let mut evaluator = Evaluator::new(self.runtime, &scope);
        self.runtime.is_in_template.set(true);
        let result = evaluator.evaluate(&template);
        self.runtime.is_in_template.set(false);
        match evaluator.diagnostics.iter().max_by_key(|error| error.is_unsupported) {
            Some(error) if error.is_unsupported => Err(CallError::Unsupported(error.detail.clone())),
            Some(error) => Err(CallError::Failed(error.to_string())),
            None => Ok(result),
        }
    }
}

impl Context<'_> {
    fn parsed_template(&self, name: &str, source: &str) -> Result<Expr, CallError> {
        let key = (name.to_string(), source.to_string());
        if let Some(template) = self.runtime.templates.borrow().get(&key) {
            return Ok(template.clone());
        }
        let template = syntax::parse_template(&Source::new(name, source)).map_err(|errors| match errors.first() {
            Some(error) if error.is_unsupported => CallError::Unsupported(error.detail.clone()),
            error => CallError::Failed(error.map(Diagnostic::to_string).unwrap_or_default()),
        })?;
        self.runtime.templates.borrow_mut().insert(key, template.clone());
        Ok(template)
    }
}

fn check_template_variables(template: &Expr, variables: &Value) -> Result<(), CallError> {
    let refuse = |message| Err(CallError::Argument { index: 1, message });
    if let Some((name, _)) = variables.entries().iter().find(|(name, _)| !syntax::is_identifier(name)) {
        return refuse(format!("{name:?} cannot be the name of a template variable"));
    }
    let mut used = template.references().into_iter().filter_map(|expr| Some((&expr.reference()?.root, &expr.span)));
    match used.find(|(name, _)| variables.get(name).is_none()) {
        Some((name, span)) => {
            refuse(format!("it lacks {name:?}, used at {span}. To leave that to a shell, write $${{{name}}}"))
        }
        None => Ok(()),
    }
}

struct TemplateScope<'a> {
    variables: &'a Value,
    is_file: bool,
    outer: &'a dyn Scope,
}

impl Scope for TemplateScope<'_> {
    fn resolve(&self, reference: &Reference, _: &Span) -> Result<(Value, usize), Diagnostic> {
        Ok((self.variables.get_or_null(&reference.root).clone(), 0))
    }

    fn provider_function(&self, provider: &str, name: &str) -> Result<&'static Function, Diagnostic> {
        self.outer.provider_function(provider, name)
    }

    fn has_files(&self) -> bool {
        self.is_file
    }
}
