//! The chain from an unknown value back to what it waits for.

use std::fmt;

use serde::Serialize;
use simulate_value::{Origin, Path, Value};

use super::trace::{Code, Hop, Quarry};
use crate::addr::InstanceAddress;
use crate::diag::Span;
use crate::eval::Evaluator;
use crate::graph::Link;
use crate::origin::{Cause, Wait, origins_in};
use crate::plan::{Action, Site, Walk};
use crate::syntax::Expr;

/// A longer chain is shown with its middle left out.
const LONGEST_SHOWN: usize = 14;

#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Chain(pub Vec<ChainStep>);

#[derive(Clone, Debug, Serialize)]
pub struct ChainStep {
    pub name: String,
    pub file: String,
    pub line: usize,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
}

impl ChainStep {
    pub fn new(name: impl Into<String>, span: &Span, note: impl Into<String>) -> ChainStep {
        ChainStep { name: name.into(), file: span.file().into(), line: span.start().line, note: note.into() }
    }
}

/// One indented line a step, with no line break at the end.
impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = |step: &ChainStep| format!("{}:{}", step.file, step.line);
        let width = self.0.iter().map(|step| place(step).chars().count()).max().unwrap_or(0);
        let line = |step: &ChainStep| {
            format!(
                "  {:width$}  {}{}{}",
                place(step),
                step.name,
                if step.note.is_empty() { "" } else { ", " },
                step.note
            )
        };
        let mut lines: Vec<String> = self.0.iter().map(line).collect();
        if lines.len() > LONGEST_SHOWN {
            let hidden = LONGEST_SHOWN / 2..lines.len() - LONGEST_SHOWN / 2;
            lines.splice(hidden.clone(), [format!("  … {} more steps", hidden.len())]);
        }
        f.write_str(&lines.join("\n"))
    }
}

/// A chain, with what is needed to suggest a way out.
pub struct Trail {
    pub chain: Chain,
    pub hops: Vec<Hop>,
    /// The `depends_on` entries that put off a read on the way.
    pub deferring: Vec<Expr>,
}

/// Evaluating again makes new origins, so a root is recognised by its name.
struct Root<'w> {
    walk: &'w Walk,
    name: String,
}

impl Root<'_> {
    fn is(&self, origin: Origin) -> bool {
        self.walk.origins.get(origin).and_then(|cause| cause.root_name()).is_some_and(|name| name == self.name)
    }
}

impl Quarry for Root<'_> {
    fn is_in(&self, value: &Value) -> bool {
        !value.is_wholly_known() && self.walk.origins.roots(value).iter().any(|(origin, _)| self.is(*origin))
    }

    fn is_at(&self, address: &InstanceAddress, _: &Path, value: &Value) -> bool {
        let is_own = |origin| matches!(self.walk.origins.get(origin).as_deref(), Some(Cause::Attribute { address: own, .. }) if **own == *address);
        origins_in(value).into_iter().any(|origin| is_own(origin) && self.is(origin))
    }

    /// Only an impure function has no attribute to end at.
    fn accepts_dead_end(&self) -> bool {
        self.name.ends_with("()")
    }
}

/// The root causes of `value`, one for each block and attribute, each with how many instances share it.
pub fn distinct_roots(walk: &Walk, value: &Value) -> Vec<(Origin, usize)> {
    let mut roots = indexmap::IndexMap::new();
    for (origin, cause) in walk.origins.roots(value) {
        let kind = match &*cause {
            Cause::Attribute { address, path, .. } => (
                address.module.calls().cloned().collect(),
                format!("{}{}", address.resource, Path(path.iter().take(1).cloned().collect())),
            ),
            other => (Vec::new(), other.root_name().unwrap_or_default()),
        };
        roots.entry(kind).or_insert((origin, 0)).1 += 1;
    }
    roots.into_values().collect()
}

/// From `code`, which is called `name`, stands at `span` and gives `value`, back to `root`.
pub fn trail(code: &Code, (name, span): (&str, &Span), value: &Value, root: Origin) -> Trail {
    let mut trail =
        Trail { chain: Chain(vec![ChainStep::new(name, span, "")]), hops: Vec::new(), deferring: Vec::new() };
    let mut spans = vec![span.clone()];
    let mut next = Some((code.clone(), value.clone(), root));
    // A read that is put off for an unknown argument has a root cause of its own.
    while let Some((code, value, root)) = next.take() {
        let walk = code.site().walk;
        let Some(cause) = walk.origins.get(root) else { break };
        let root_name = cause.root_name().unwrap_or_default();
        let first = spans.len() - 1;
        for hop in code.search(&Root { walk, name: root_name.clone() }).unwrap_or_default() {
            spans.push(hop.span.clone());
            trail.chain.0.push(ChainStep::new(&hop.name, &hop.span, ""));
            trail.hops.push(hop);
        }
        for (step, span) in trail.chain.0.iter_mut().zip(&spans).skip(first).filter(|(step, _)| step.note.is_empty()) {
            step.note = operations_in(walk, span, &value);
        }
        note_provider_rules(walk, &mut trail);
        let (note, further) = ending(walk, &cause, &mut trail.deferring);
        let at_root = matches!((&*cause, trail.hops.last().and_then(|hop| hop.resource.as_ref())), (Cause::Attribute { address, .. }, Some((last, _))) if **address == *last);
        match (trail.chain.0.last_mut().filter(|_| at_root), root_span(walk, &cause)) {
            (Some(last), _) => last.note = note,
            (None, Some(span)) => {
                trail.chain.0.push(ChainStep::new(root_name, &span, note));
                spans.push(span);
            }
            (None, None) => {}
        }
        next = further;
    }
    trail
}

fn root_span(walk: &Walk, cause: &Cause) -> Option<Span> {
    match cause {
        Cause::Attribute { address, .. } => {
            walk.graph().resource(walk.graph().find_resource(&(&**address).into())?).map(|r| r.span.clone())
        }
        Cause::Impure { span, .. } | Cause::LeftOut { span, .. } => Some(span.clone()),
        _ => None,
    }
}

/// The functions within `span` that the unknown went through, and why a known part did not help.
fn operations_in(walk: &Walk, span: &Span, value: &Value) -> String {
    let mut notes = indexmap::IndexSet::new();
    for (_, cause) in walk.origins.ancestry(value) {
        notes.extend(match &*cause {
            Cause::Derived { span: inner, .. } if span.contains(inner) => function_name(inner).map(|name| match name {
                "try" | "can" => format!("{name}(), which gives up if any part of its argument is unknown"),
                _ => format!("{name}()"),
            }),
            Cause::Entries { span: inner, entries }
                if span.contains(inner) && entries.iter().any(|(_, filter)| filter.is_some()) =>
            {
                Some("the \"if\" of a for expression".into())
            }
            _ => None,
        });
    }
    if notes.is_empty() {
        String::new()
    } else {
        format!("through {}", notes.into_iter().collect::<Vec<_>>().join(" and "))
    }
}

pub fn function_name(span: &Span) -> Option<&str> {
    span.text()
        .split_once('(')
        .map(|(name, _)| name.trim())
        .filter(|name| crate::syntax::is_identifier(name) && span.text().ends_with(')'))
}

/// An attribute that is not written, and is not the root, is one that the provider works out from an argument.
fn note_provider_rules(walk: &Walk, trail: &mut Trail) {
    for (hop, next) in trail.hops.iter().zip(trail.hops.iter().skip(1)) {
        let Some((address, path)) = &hop.resource else { continue };
        let Some((_, binding)) = walk.instance_site(address) else { continue };
        let argument =
            binding.form.arguments.iter().find(|argument| argument.value.span.contains(&next.reference.span));
        let step = trail.chain.0.iter_mut().find(|step| step.name == hop.name);
        if let Some((argument, step)) =
            argument.filter(|argument| path.first().and_then(|s| s.name()) != Some(&argument.name)).zip(step)
        {
            *step = ChainStep::new(
                &hop.name,
                &argument.value.span,
                format!("which the provider derives from {}", argument.name),
            );
        }
    }
}

type Further<'w> = Option<(Code<'w>, Value, Origin)>;

fn ending<'w>(walk: &'w Walk, cause: &Cause, deferring: &mut Vec<Expr>) -> (String, Further<'w>) {
    if let Cause::LeftOut { .. } = cause {
        return ("which -partial leaves out".into(), None);
    }
    let Cause::Attribute { address, wait, .. } = cause else {
        return ("which gives a new result at apply".into(), None);
    };
    let note = match wait {
        Wait::NotSimulated => "which Terraform may know, but simulate cannot".into(),
        Wait::DeferredRead => {
            return deferral(walk, address, deferring).unwrap_or(("which is read only at apply".into(), None));
        }
        Wait::Apply => {
            let verb = match walk.change_of(address).map(|change| change.action) {
                Some(Action::Update) => "updated",
                Some(action) if action.is_replace() => "replaced",
                _ => "created",
            };
            format!("known only once {address} is {verb}")
        }
    };
    (note, None)
}

/// Why a data source is not read during the plan.
pub fn deferral<'w>(
    walk: &'w Walk,
    address: &InstanceAddress,
    deferring: &mut Vec<Expr>,
) -> Option<(String, Further<'w>)> {
    let (graph, (site, binding)) = (walk.graph(), walk.instance_site(address)?);
    let config = binding.form.decode(&mut Evaluator::new(&walk.runtime, &site))?;
    if let Some((root, _)) = walk.origins.roots(&config).first() {
        let further = (Code::Argument(site, &binding.form, None), config.clone(), *root);
        return Some(("which is read only at apply, because an argument is unknown".into(), Some(further)));
    }
    let node = graph.find_resource(&address.into())?;
    let pending = *walk.pending_dependencies(node, site.scope).first()?;
    let is_named = graph.dependencies(node).any(|link| link == (pending, Link::Reference));
    let callers = std::iter::successors(Some(graph.node(node).module), |module| {
        graph.config.modules[*module].parent.map(|(parent, _)| parent)
    });
    let written = graph
        .resource(node)?
        .depends_on
        .iter()
        .chain(callers.filter_map(|module| graph.config.call_of(module)).flat_map(|call| &call.depends_on));
    let written: Vec<Expr> = written.filter(|_| !is_named).cloned().collect();
    let how = written
        .first()
        .map_or("it refers to".into(), |first| format!("the depends_on at {} makes it wait for", first.span));
    deferring.extend(written);
    Some((format!("which is read only at apply, because {how} {}, which has changes", graph.name(pending)), None))
}

/// Chains for the first few root causes of an expression's unknown value, as text.
pub fn why_unknown(site: Site, expr: &Expr) -> String {
    const MOST: usize = 3;
    let value = Evaluator::new(&site.walk.runtime, &site).evaluate(expr);
    let chain = |(root, _): (Origin, usize)| {
        trail(&Code::Expr(site, expr.clone()), ("the expression", &expr.span), &value, root).chain.to_string()
    };
    distinct_roots(site.walk, &value).into_iter().take(MOST).map(chain).collect::<Vec<_>>().join("\n\n")
}
