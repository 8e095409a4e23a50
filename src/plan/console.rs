//! Evaluating expressions in the root module, after a walk.

use std::rc::Rc;

use simulate_stdlib::Function;
use simulate_value::Value;

use super::run::planning_walk;
use super::walk::{Purpose, Request, Status, Walk, tidy};
use super::{PlanOptions, Program, Site, Slot};
use crate::config::Input;
use crate::diag::{Diagnostic, Source, Span, has_errors};
use crate::eval::{Evaluator, Scope, Tracer};
use crate::graph::{Item, Referent};
use crate::state::State;
use crate::syntax::{Expr, ExprKind, Reference, parse_expression};

/// Sees all that a walk evaluates.
pub trait Watcher {
    /// The tracer for what is about to be evaluated at `site`.
    fn at(&self, site: &Site) -> &dyn Tracer;
}

pub struct Console {
    pub walk: Walk,
    troubles: Vec<Diagnostic>,
}

impl Console {
    /// As in Terraform, an unset variable is unknown, and an error in the walk stops only what depends on it.
    pub fn new(
        program: &Rc<Program>,
        prior: &State,
        planned: bool,
        watcher: Option<Rc<dyn Watcher>>,
    ) -> Result<Console, Vec<Diagnostic>> {
        let program = with_unset_unknown(program);
        let mut faults = Vec::new();
        if planned {
            program.inputs.check_declared(program.graph.config.root(), &mut faults);
        }
        program.check_given(&mut faults);
        if has_errors(&faults) {
            return Err(faults);
        }
        let walk = if planned {
            planning_walk(&program, prior, &PlanOptions::default(), Vec::new(), watcher)
        } else {
            let request = Request { prior: Rc::new(prior.clone()), watcher, ..Request::default() };
            let mut walk = Walk::new(&program, Purpose::Inspect, request);
            walk.run();
            walk
        };
        let mut troubles = tidy(walk.diagnostics.take());
        troubles.retain(Diagnostic::is_error);
        if troubles.iter().any(|error| error.is_unsupported) {
            return Err(troubles);
        }
        if !troubles.is_empty() {
            walk.fill_invalid_variables();
            troubles.push(Diagnostic::warning(
                "Due to the problems above, some expressions may produce unexpected results.",
                "",
            ));
        }
        walk.runtime.is_console.set(true);
        Ok(Console { walk, troubles })
    }

    /// The errors of the walk, if any, and then a warning of what they mean here.
    pub fn troubles(&self) -> &[Diagnostic] {
        &self.troubles
    }

    /// The value, as `terraform console` prints it.
    pub fn evaluate(&self, line: &str) -> Result<String, Vec<Diagnostic>> {
        let expr = parse_expression(&Source::new(Console::INPUT, line))?;
        let problems = self.walk.graph().check_references(0, &expr);
        if has_errors(&problems) {
            return Err(problems);
        }
        let mut evaluator = Evaluator::new(&self.walk.runtime, self);
        let value = evaluator.try_evaluate(&expr).ok_or(evaluator.diagnostics)?;
        Ok(Console::printed(&expr, &value))
    }

    /// The name that messages give to what was typed.
    pub const INPUT: &str = "<console-input>";

    /// How the console prints `value`, which is that of `expr`.
    pub fn printed(expr: &Expr, value: &Value) -> String {
        let is_type = matches!(&*expr.kind, ExprKind::Call(call) if &*call.name == "type");
        value.as_str().filter(|_| is_type).map_or_else(|| format!("{value:#}"), String::from)
    }
}

impl Scope for Console {
    fn resolve(&self, reference: &Reference, span: &Span) -> Result<(Value, usize), Diagnostic> {
        let walk = &self.walk;
        let status = |item| walk.statuses[walk.graph().id(0, item)];
        let kind = match Referent::find(walk.module_of(0), reference, span)?.0 {
            Referent::Local(i) if matches!(status(Item::Local(i)), Status::Blocked | Status::Skipped) => "local value",
            Referent::Resource(i) if walk.purpose == Purpose::Plan && status(Item::Resource(i)) != Status::Done => {
                "resource"
            }
            _ => return walk.site(0).resolve(reference, span),
        };
        let detail = "An error in the configuration kept it from getting a value.";
        Err(Diagnostic::error(format!("Reference to uninitialized {kind}"), detail).at(span))
    }

    fn provider_function(&self, provider: &str, name: &str) -> Result<&'static Function, Diagnostic> {
        self.walk.site(0).provider_function(provider, name)
    }
}

/// A partial plan has its own way with unset variables.
fn with_unset_unknown(original: &Rc<Program>) -> Rc<Program> {
    let (mut program, config) = (original.clone(), &original.graph.config);
    for variable in config.root().variables.values().filter(|it| original.is_unset(it) && !config.is_partial) {
        let unknown = Input::Value { value: Value::unknown(variable.ty()), span: None };
        Rc::make_mut(&mut program).inputs.0.insert(variable.name.clone(), unknown);
    }
    program
}

impl Walk {
    /// A root variable that fails its validation can still be looked at.
    fn fill_invalid_variables(&self) {
        for (position, variable) in self.module_of(0).variables.values().enumerate() {
            if let Ok((value, _)) = self.unvalidated(0, variable) {
                self.fill(0, Item::Variable(position), Slot::Value(value));
            }
        }
    }
}
