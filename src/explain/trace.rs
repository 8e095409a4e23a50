//! Following a value back through references, by evaluating again with a tracer.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use simulate_value::{Path, Step, Str, Value};

use crate::addr::InstanceAddress;
use crate::diag::{Diagnostic, Span};
use crate::eval::{Evaluator, Tracer};
use crate::graph::{Item, Referent};
use crate::plan::{ScopeId, Site, Slot};
use crate::schema::Form;
use crate::syntax::{self, Access, Expr};

/// A search gives up after this many definitions, so that explaining stays quick on any configuration.
const MOST_VISITS: usize = 5000;

/// One named thing on the way from an expression to the source of its value.
#[derive(Clone, Debug)]
pub struct Hop {
    /// With its module, such as `module.app.local.names`.
    pub name: String,
    /// Where it gets its value.
    pub span: Span,
    /// The reference that led here.
    pub reference: Expr,
    /// For an attribute of a resource.
    pub resource: Option<(InstanceAddress, Path)>,
}

/// Something that can be evaluated again.
#[derive(Clone)]
pub enum Code<'w> {
    Expr(Site<'w>, Expr),
    /// One argument or type of nested block of a resource; or with no name, all of it.
    Argument(Site<'w>, &'w Form, Option<Str>),
}

/// What a search is after.
pub trait Quarry {
    /// Whether the search should go on through a reference with this value.
    fn is_in(&self, value: &Value) -> bool;

    /// Whether the search ends at this attribute of a resource. If not, it goes on into the resource's arguments.
    fn is_at(&self, address: &InstanceAddress, path: &Path, value: &Value) -> bool;

    /// Whether the search goes on through the arguments of other resources.
    fn enters_resources(&self) -> bool {
        true
    }

    /// Whether a definition that refers to nothing more is a good end.
    fn accepts_dead_end(&self) -> bool {
        false
    }
}

struct Reads {
    wanted: FxHashSet<Span>,
    found: RefCell<Vec<(Expr, Value)>>,
}

impl Tracer for Reads {
    fn evaluated(&self, expr: &Expr, value: &Value, errors: &[Diagnostic]) {
        if expr.reference().is_some() && errors.is_empty() && self.wanted.contains(&expr.span) {
            self.found.borrow_mut().push((expr.clone(), value.clone()));
        }
    }
}

impl<'w> Code<'w> {
    pub fn site(&self) -> Site<'w> {
        match self {
            Code::Expr(site, _) | Code::Argument(site, ..) => *site,
        }
    }

    /// Each reference that evaluating this follows, with what it gives.
    pub fn reads(&self) -> Vec<(Expr, Value)> {
        let mut wanted = FxHashSet::default();
        match self {
            Code::Expr(_, expr) => wanted.extend(expr.references().into_iter().map(|reference| reference.span.clone())),
            Code::Argument(_, form, name) => {
                form.for_each_reference_in(name.as_deref(), &mut Vec::new(), &mut |expr, _| {
                    wanted.insert(expr.span.clone());
                })
            }
        }
        let (site, reads) = (self.site(), Reads { wanted, found: RefCell::default() });
        let mut evaluator = Evaluator::new(&site.walk.runtime, &site).traced(&reads);
        match self {
            _ if reads.wanted.is_empty() => {}
            Code::Expr(_, expr) => drop(evaluator.evaluate(expr)),
            Code::Argument(_, form, _) => drop(form.decode(&mut evaluator)),
        }
        reads.found.take()
    }

    /// The way from here to `quarry`; `None` if there is none.
    pub fn search(&self, quarry: &dyn Quarry) -> Option<Vec<Hop>> {
        let mut search = Search { quarry, visited: FxHashSet::default(), way: Vec::new() };
        search.descend(self).then_some(search.way)
    }
}

struct Search<'q> {
    quarry: &'q dyn Quarry,
    visited: FxHashSet<String>,
    way: Vec<Hop>,
}

/// Where a reference leads: to the quarry, to more code, or to nothing more.
enum Lead<'w> {
    Found,
    Code(Code<'w>),
    DeadEnd,
}

impl Search<'_> {
    fn descend(&mut self, code: &Code) -> bool {
        for (reference, _) in code.reads().into_iter().filter(|(_, value)| self.quarry.is_in(value)) {
            for (hop, lead) in self.leads(code.site(), &reference) {
                if self.visited.len() > MOST_VISITS || !self.visited.insert(format!("{} {}", hop.name, hop.span)) {
                    continue;
                }
                self.way.push(hop);
                let arrives = match lead {
                    Lead::Found => true,
                    Lead::Code(next) => {
                        crate::stack::with_room(|| self.descend(&next)) || self.quarry.accepts_dead_end()
                    }
                    Lead::DeadEnd => self.quarry.accepts_dead_end(),
                };
                if arrives {
                    return true;
                }
                self.way.pop();
            }
        }
        false
    }

    fn leads<'w>(&self, site: Site<'w>, expr: &Expr) -> Vec<(Hop, Lead<'w>)> {
        let (walk, module) = (site.walk, site.walk.module_of(site.scope));
        let Some((reference, Ok((referent, taken)))) =
            expr.reference().map(|r| (r, Referent::find(module, r, &expr.span)))
        else {
            return Vec::new();
        };
        let hop = |scope: ScopeId, name: String, span: &Span| Hop {
            name: walk.scopes[scope].address.qualify(name),
            span: span.clone(),
            reference: expr.clone(),
            resource: None,
        };
        let defined = |scope, name, at: Site<'w>, value: &Expr| {
            (hop(scope, name, &value.span), Lead::Code(Code::Expr(at, value.clone())))
        };
        let rest = &reference.steps[taken..];
        match referent {
            Referent::Variable(i) => {
                let (variable, name) = (&module.variables[i], format!("var.{}", module.variables[i].name));
                let given = if site.scope == 0 { walk.program.inputs.span_of(variable) } else { &variable.span };
                vec![match walk.variable_argument(site.scope, variable) {
                    Some((caller, argument)) => defined(site.scope, name, caller, argument),
                    None => (hop(site.scope, name, given), Lead::DeadEnd),
                }]
            }
            Referent::Local(i) => {
                let local = module.locals.get_index(i);
                Vec::from_iter(local.map(|(name, local)| {
                    defined(site.scope, format!("local.{name}"), walk.site(site.scope), &local.value)
                }))
            }
            Referent::EachKey | Referent::EachValue => Vec::from_iter(
                site.repetition
                    .source
                    .as_ref()
                    .map(|source| defined(0, "for_each".into(), walk.site(site.scope), source)),
            ),
            Referent::Call(call) => {
                let outputs = outputs_named(site, call, rest).into_iter();
                let carrying =
                    outputs.filter(|(child, output)| self.quarry.is_in(&walk.value_of(*child, Item::Output(*output))));
                let lead = |(child, output): (ScopeId, usize)| {
                    let output = &walk.module_of(child).outputs[output];
                    Some(defined(child, output.name.to_string(), walk.site(child), output.value.as_ref()?))
                };
                carrying.filter_map(lead).collect()
            }
            Referent::Resource(i) => self.resource_leads(site, expr, i, rest),
            _ => Vec::new(),
        }
    }

    fn resource_leads<'w>(
        &self,
        site: Site<'w>,
        expr: &Expr,
        position: usize,
        steps: &[syntax::Step],
    ) -> Vec<(Hop, Lead<'w>)> {
        let (walk, item) = (site.walk, Item::Resource(position));
        let resource = &walk.module_of(site.scope).resources[position];
        let binding = walk.graph().node(walk.graph().id(walk.scopes[site.scope].module, item)).binding.as_deref();
        let (Some(Slot::Resource { value, instances: Some(instances) }), Some(binding)) =
            (walk.slot(site.scope, item), binding)
        else {
            return Vec::new();
        };
        let (key, attribute) =
            (written_key(site, steps).filter(|_| resource.repeat.argument().is_some()), attribute_step(steps));
        let objects: Vec<&Value> = if resource.repeat.argument().is_some() {
            value.members().map(|(_, object)| object).collect()
        } else {
            vec![value]
        };
        let mut leads = Vec::new();
        for (repetition, object) in
            instances.iter().zip(objects).filter(|(one, _)| key.as_ref().is_none_or(|key| *key == one.key))
        {
            let address = InstanceAddress {
                module: walk.scopes[site.scope].address.clone(),
                resource: resource.name.clone(),
                key: repetition.key.clone(),
            };
            let is_named = |name: &Str| attribute.is_none_or(|step| step.attribute() == Some(name));
            let mut attributes: Vec<(Str, Value)> =
                object.entries().iter().filter(|(name, _)| is_named(name)).cloned().collect();
            // With no pack, an attribute that is not configured is not listed either.
            if let Some((name, origin)) =
                attribute.and_then(|step| step.attribute()).zip(object.open_origin()).filter(|_| attributes.is_empty())
            {
                attributes.push((name.clone(), Value::dynamic().with_origin(Some(origin))));
            }
            for (name, value) in attributes.into_iter().filter(|(_, value)| self.quarry.is_in(value)) {
                let (path, is_written) = (Path::attribute(name.clone()), binding.form.sets(&name));
                let span =
                    if is_written { binding.form.span_of(&[Step::Attribute(name.clone())]) } else { &resource.span };
                let lead = match self.quarry.is_at(&address, &path, &value) {
                    true => Lead::Found,
                    false if !self.quarry.enters_resources() => continue,
                    false => Lead::Code(Code::Argument(
                        Site { repetition, ..walk.site(site.scope) },
                        &binding.form,
                        is_written.then_some(name),
                    )),
                };
                leads.push((
                    Hop {
                        name: format!("{address}{path}"),
                        span: span.clone(),
                        reference: expr.clone(),
                        resource: Some((address.clone(), path)),
                    },
                    lead,
                ));
            }
        }
        leads.sort_by_key(|(_, lead)| !matches!(lead, Lead::Found));
        leads
    }
}

/// The outputs that the steps after a module call can mean, each with its module instance.
fn outputs_named(site: Site, call: usize, steps: &[syntax::Step]) -> Vec<(ScopeId, usize)> {
    let walk = site.walk;
    let Some(Slot::Call(children)) = walk.slot(site.scope, Item::Call(call)) else { return Vec::new() };
    let (key, name) = (written_key(site, steps), attribute_step(steps).and_then(|step| step.attribute()));
    let outputs_of = |child: ScopeId| {
        let outputs = &walk.module_of(child).outputs;
        name.and_then(|name| outputs.get_index_of(name))
            .map_or(0..outputs.len(), |one| one..one + 1)
            .map(move |output| (child, output))
    };
    match key.and_then(|key| walk.child_scope(site.scope, call, &key)) {
        Some(child) => outputs_of(child).collect(),
        None => children.iter().copied().flat_map(outputs_of).collect(),
    }
}

/// The instance key that `steps` start with, unless it needs the variable of a `for`.
fn written_key(site: Site, steps: &[syntax::Step]) -> Option<crate::addr::Key> {
    let Access::Index(key) = &steps.first()?.access else { return None };
    crate::addr::Key::from_value(&Evaluator::new(&site.walk.runtime, &site).try_evaluate(key)?)
}

/// The first step that names an attribute, past an instance key or inside a splat.
pub fn attribute_step(steps: &[syntax::Step]) -> Option<&syntax::Step> {
    steps.iter().find_map(|step| match &step.access {
        Access::Attribute(_) => Some(step),
        Access::Index(_) => None,
        Access::Splat(each) => attribute_step(each),
    })
}

/// One value, known or unknown, wherever it is passed on unchanged.
struct Same<'v>(&'v Value);

impl Quarry for Same<'_> {
    fn is_in(&self, value: &Value) -> bool {
        let mut is_found = false;
        value.visit(&mut |_, part| {
            is_found |= match self.0.as_unknown() {
                Some(wanted) => part.as_unknown().is_some_and(|unknown| unknown.origin == wanted.origin),
                None => part.equals(self.0) == Some(true),
            };
            !is_found
        });
        is_found
    }

    fn is_at(&self, _: &InstanceAddress, _: &Path, _: &Value) -> bool {
        true
    }

    fn accepts_dead_end(&self) -> bool {
        true
    }
}

/// Follows every reference.
struct Anything;

impl Quarry for Anything {
    fn is_in(&self, _: &Value) -> bool {
        true
    }

    fn is_at(&self, _: &InstanceAddress, _: &Path, _: &Value) -> bool {
        false
    }
}

impl<'w> Code<'w> {
    /// What this refers to, with the code that defines it, if this is one reference with one definition.
    pub fn definition(&self) -> Option<(Hop, Option<Code<'w>>)> {
        let Code::Expr(site, expr) = self else { return None };
        let search = Search { quarry: &Anything, visited: FxHashSet::default(), way: Vec::new() };
        let [(hop, lead)] = <[_; 1]>::try_from(search.leads(*site, expr)).ok()?;
        Some(match lead {
            // An attribute that is not written comes from the provider.
            Lead::Code(Code::Argument(_, _, None)) | Lead::DeadEnd | Lead::Found => (hop, None),
            Lead::Code(code) => (hop, Some(code)),
        })
    }

    /// The way by which `value` gets here unchanged. It ends at a resource's attribute, or where the value is made.
    pub fn sources_of(&self, value: &Value) -> Vec<Hop> {
        self.search(&Same(value)).unwrap_or_default()
    }
}
