//! Evaluating a block again with each unknown revealed as it arises, so that a `dynamic` block or a `for` over
//! `try([a.id])` has its elements. It is only for blocks whose first evaluation left something obscure.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use simulate_stdlib::Function;
use simulate_value::Value;

use super::Knowledge;
use super::reveal::Revealer;
use crate::addr::{InstanceAddress, Key};
use crate::diag::{Diagnostic, Span};
use crate::eval::{Evaluator, Scope, Tracer};
use crate::graph::Referent;
use crate::plan::{ScopeId, Site, Walk};
use crate::syntax::{Expr, Reference};

/// A value that is defined through more variables, locals and outputs than this stays as the plan has it.
const MOST_DEFINITIONS: usize = 48;

pub struct SecondLook<'p> {
    walk: &'p Walk,
    pub revealer: Revealer<'p>,
    /// By the module instance that has the name, and the expression that defines it.
    definitions: RefCell<FxHashMap<(ScopeId, Span), Option<Value>>>,
    depth: Cell<usize>,
}

impl<'p> SecondLook<'p> {
    pub fn new(walk: &'p Walk, knowledge: &'static Knowledge) -> SecondLook<'p> {
        let (definitions, depth) = Default::default();
        SecondLook { walk, revealer: Revealer::new(&walk.origins, knowledge), definitions, depth }
    }

    /// The arguments of an instance; `None` if they now give an error.
    pub fn arguments(&self, address: &InstanceAddress) -> Option<Value> {
        let (site, binding) = self.walk.instance_site(address)?;
        binding.form.decode(&mut Evaluator::new(&self.walk.runtime, &Place { look: self, site }).traced(self))
    }

    fn definition(
        &self,
        owner: ScopeId,
        (site, expr): (Site, &Expr),
        planned: &Value,
        finish: impl FnOnce(Value) -> Option<Value>,
    ) -> Option<Value> {
        let key = (owner, expr.span.clone());
        if let Some(remembered) = self.definitions.borrow().get(&key) {
            return remembered.clone();
        }
        let depth = self.depth.get();
        let value = (depth < MOST_DEFINITIONS && self.revealer.is_obscure(planned)).then(|| {
            self.depth.set(depth + 1);
            let value = Evaluator::new(&self.walk.runtime, &Place { look: self, site }).traced(self).try_evaluate(expr);
            self.depth.set(depth);
            value.and_then(finish)
        });
        self.definitions.borrow_mut().entry(key).or_insert(value.flatten()).clone()
    }
}

impl Tracer for SecondLook<'_> {
    fn evaluated(&self, _: &Expr, _: &Value, _: &[Diagnostic]) {}

    fn reads_errors(&self) -> bool {
        false
    }

    fn refine(&self, value: Value) -> Value {
        if value.is_known() { value } else { self.revealer.reveal(&value) }
    }
}

struct Place<'l> {
    look: &'l SecondLook<'l>,
    site: Site<'l>,
}

impl Place<'_> {
    fn redefined(&self, reference: &Reference, span: &Span, planned: &Value) -> Option<Value> {
        let (look, Site { walk, scope, repetition, .. }) = (self.look, self.site);
        let module = walk.module_of(scope);
        match Referent::find(module, reference, span).ok()? {
            (Referent::Local(i), _) => {
                look.definition(scope, (walk.site(scope), &module.locals[i].value), planned, Some)
            }
            (Referent::Variable(i), _) => {
                let variable = &module.variables[i];
                let accept = |given: Value| variable.accept(&given, span).ok();
                look.definition(scope, walk.variable_argument(scope, variable)?, planned, accept)
            }
            (Referent::Call(i), taken) => {
                let (child, output, _) = walk.find_output(scope, i, &reference.steps[taken..])?;
                let expr = walk.module_of(child).outputs[output].value.as_ref()?;
                look.definition(child, (walk.site(child), expr), planned, Some)
            }
            (Referent::EachValue, _) if look.revealer.is_obscure(planned) => {
                let Key::Name(name) = &repetition.key else { return None };
                look.definition(scope, (walk.site(scope), repetition.source.as_ref()?), planned, Some)?
                    .get(name)
                    .cloned()
            }
            _ => None,
        }
    }
}

impl Scope for Place<'_> {
    fn resolve(&self, reference: &Reference, span: &Span) -> Result<(Value, usize), Diagnostic> {
        let (planned, taken) = self.site.resolve(reference, span)?;
        let clearer = (!planned.is_wholly_known()).then(|| self.redefined(reference, span, &planned)).flatten();
        Ok((clearer.map(|value| value.with_marks(planned.marks())).unwrap_or(planned), taken))
    }

    fn provider_function(&self, provider: &str, name: &str) -> Result<&'static Function, Diagnostic> {
        self.site.provider_function(provider, name)
    }
}
