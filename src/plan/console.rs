//! Evaluating expressions in the root module, after a walk.

use std::rc::Rc;

use super::walk::{Purpose, Request, Walk};
use super::{PlanOptions, Program};
use crate::diag::{Diagnostic, Source, has_errors};
use crate::eval::Evaluator;
use crate::state::State;
use crate::syntax::{ExprKind, parse_expression};

pub struct Console {
    walk: Rc<Walk>,
}

impl Console {
    pub fn new(program: &Rc<Program>, prior: &State, planned: bool) -> Result<Console, Vec<Diagnostic>> {
        let (walk, diagnostics) = if planned {
            let plan = super::plan(program, prior, &PlanOptions::default());
            (plan.walk, plan.diagnostics)
        } else {
            let mut walk =
                Walk::new(program, Purpose::Inspect, Request { prior: Rc::new(prior.clone()), ..Request::default() });
            walk.run();
            let diagnostics = walk.diagnostics.take();
            (Rc::new(walk), diagnostics)
        };
        walk.runtime.is_console.set(true);
        if has_errors(&diagnostics) { Err(diagnostics) } else { Ok(Console { walk }) }
    }

    /// The value, as `terraform console` prints it.
    pub fn evaluate(&self, line: &str) -> Result<String, Vec<Diagnostic>> {
        let expr = parse_expression(&Source::new("<console-input>", line))?;
        let problems = self.walk.graph().check_references(0, &expr);
        if has_errors(&problems) {
            return Err(problems);
        }
        let site = self.walk.site(0);
        let mut evaluator = Evaluator::new(&self.walk.runtime, &site);
        let value = evaluator.try_evaluate(&expr).ok_or(evaluator.diagnostics)?;
        let is_type = matches!(&*expr.kind, ExprKind::Call(call) if &*call.name == "type");
        Ok(value.as_str().filter(|_| is_type).map_or_else(|| format!("{value:#}"), String::from))
    }
}
