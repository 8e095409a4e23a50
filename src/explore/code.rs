//! The root variables that each expression is made from.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use simulate_eval::addr::Mode;
use simulate_plan::graph::ReferenceTarget;
use simulate_syntax::diag::Span;
use simulate_syntax::{Access, Expr, ExprKind, Step};
use simulate_value::Str;

use crate::sites::{Code, Site, parts};

/// The inputs that bear on some places.
#[derive(Clone, Default)]
pub struct Focus {
    pub variables: IndexSet<Str>,
    /// Of attributes.
    pub names: FxHashSet<Str>,
}

/// The names on the way from an expression to a root variable, each with its place.
pub type Chain = Vec<(String, Span)>;

impl Code {
    pub fn site_at(&self, span: &Span) -> Option<&Site> {
        self.sites.iter().find(|site| site.expr.span.contains(span))
    }

    /// Whether any expression around `span` passes the test.
    pub fn is_within(&self, span: &Span, test: impl Fn(&Expr) -> bool) -> bool {
        self.site_at(span).is_some_and(|site| parts(&site.expr).any(|expr| expr.span.contains(span) && test(expr)))
    }

    pub fn conditionals(&self) -> usize {
        let all = self.sites.iter().flat_map(|site| parts(&site.expr));
        let all = all.filter(|expr| matches!(*expr.kind, ExprKind::Conditional(..)));
        FxHashSet::from_iter(all.map(|expr| &expr.span)).len()
    }

    /// Adds what bears on the expression at `span`, or on all those of the block that starts there.
    pub fn focus_on(&self, span: &Span, focus: &mut Focus) {
        let is_of_block =
            |site: &&Site| site.header.file() == span.file() && site.header.start().line == span.start().line;
        for site in
            self.site_at(span).map_or_else(|| self.sites.iter().filter(is_of_block).collect(), |site| vec![site])
        {
            focus.variables.extend(self.chains(site).into_iter().map(|(variable, _)| variable));
            for expr in site.expressions().flat_map(parts) {
                focus.names.extend(steps(expr).iter().filter_map(Step::name).chain(expr.plain_text()).cloned());
            }
        }
    }

    /// The shortest chain to each root variable, nearest first. Of a resource only its number of instances is followed.
    pub fn chains(&self, site: &Site) -> Vec<(Str, Chain)> {
        let mut queue = VecDeque::from_iter(site.expressions().map(|expr| (site.module, expr, Chain::new())));
        let (mut seen, mut found) = (FxHashSet::default(), Vec::<(Str, Chain)>::new());
        while let Some((id, expr, chain)) = queue.pop_front() {
            let (placed, mut next) = (&self.config.modules[id], Vec::new());
            let module = &*placed.module;
            for expr in expr.references() {
                let Some(reference) = expr.reference() else { continue };
                let Ok((target, _)) = ReferenceTarget::find(module, reference, &expr.span) else { continue };
                let mut follow = |module, name: String, to| next.extend(Option::map(to, |to| (module, name, to)));
                match (target, placed.parent) {
                    (ReferenceTarget::Variable(at), None) => {
                        let variable = &module.variables[at];
                        if found.iter().all(|(name, _)| *name != variable.name) {
                            let last = (format!("var.{}", variable.name), variable.span.clone());
                            found.push((variable.name.clone(), [&chain[..], &[last]].concat()));
                        }
                    }
                    (ReferenceTarget::Variable(at), Some((parent, call))) => {
                        let (name, call) =
                            (&module.variables[at].name, &self.config.modules[parent].module.calls[call]);
                        follow(
                            parent,
                            format!("{name} of module.{}", call.name),
                            call.body.argument(name).map(|it| &it.value),
                        );
                        follow(parent, format!("module.{}", call.name), call.repeat.argument().map(|(_, expr)| expr));
                    }
                    (ReferenceTarget::Local(at), _) => {
                        let Some((name, local)) = module.locals.get_index(at) else { continue };
                        follow(id, format!("local.{name}"), Some(&local.value));
                    }
                    (ReferenceTarget::Resource(at), _) => {
                        let resource = &module.resources[at];
                        follow(id, resource.name.to_string(), resource.repeat.argument().map(|(_, expr)| expr));
                        let question = resource.body.arguments.iter().filter(|_| resource.name.mode == Mode::Data);
                        question.for_each(|it| follow(id, resource.name.to_string(), Some(&it.value)));
                    }
                    (ReferenceTarget::Call(at), _) => {
                        let (call, child) = (&module.calls[at], placed.children[at]);
                        follow(id, format!("module.{}", call.name), call.repeat.argument().map(|(_, expr)| expr));
                        let outputs = &self.config.modules[child].module.outputs;
                        for output in reference.steps.iter().skip(1).filter_map(|step| outputs.get(step.name()?)) {
                            follow(child, format!("module.{}.{}", call.name, output.name), output.value.as_ref());
                        }
                    }
                    _ => {}
                }
            }
            for (module, name, to) in next.into_iter().filter(|(module, _, to)| seen.insert((*module, &to.span))) {
                queue.push_back((module, to, [&chain[..], &[(name, to.span.clone())]].concat()));
            }
        }
        found
    }
}

impl Site {
    fn expressions(&self) -> impl Iterator<Item = &Expr> {
        [&self.expr].into_iter().chain(self.around.iter().rev().map(|(_, expr)| expr))
    }
}

pub fn steps(expr: &Expr) -> &[Step] {
    match &*expr.kind {
        ExprKind::Reference(reference) => &reference.steps,
        ExprKind::Access(_, steps) => steps,
        _ => &[],
    }
}

/// The key of an index that is worked out.
pub fn computed_key(step: &Step) -> Option<&Expr> {
    if let Access::Index(key) = &step.access { Some(key).filter(|key| key.literal().is_none()) } else { None }
}
