//! `resource`, `data` and `ephemeral` blocks.

use simulate_value::Str;

use super::address::parse_provider_reference;
use super::call::ProviderReference;
use super::named::Condition;
use crate::addr::{Mode, ResourceName};
use crate::diag::{Diagnostic, Span};
use crate::schema::fields::{Fields, Shape, name_label};
use crate::syntax::{Access, Block, Body, Expr, Step};

pub struct Resource {
    pub name: ResourceName,
    /// What is left for the provider's schema.
    pub body: Body,
    pub repeat: Repeat,
    pub provider: ProviderReference,
    pub depends_on: Vec<Expr>,
    pub lifecycle: Lifecycle,
    /// `provisioner` and `connection` blocks. They are never run, but their references order the graph.
    pub provisioning: Vec<Block>,
    /// The `check` block that holds this data source.
    pub check: Option<Str>,
    pub span: Span,
}

pub enum Repeat {
    Once,
    Count(Expr),
    ForEach(Expr),
}

#[derive(Default)]
pub struct Lifecycle {
    pub create_before_destroy: bool,
    pub prevent_destroy: bool,
    pub ignore_changes: IgnoreChanges,
    pub replace_triggered_by: Vec<Expr>,
    pub preconditions: Vec<Condition>,
    pub postconditions: Vec<Condition>,
}

pub enum IgnoreChanges {
    All,
    Paths(Vec<Vec<Step>>),
}

impl Default for IgnoreChanges {
    fn default() -> IgnoreChanges {
        IgnoreChanges::Paths(Vec::new())
    }
}

impl Repeat {
    pub(super) fn decode(fields: &mut Fields) -> Repeat {
        match (fields.expr("count"), fields.expr("for_each")) {
            (None, None) => Repeat::Once,
            (Some(count), None) => Repeat::Count(count),
            (count, Some(for_each)) => {
                if count.is_some() {
                    fields.error(
                        &for_each.span,
                        r#"Invalid combination of "count" and "for_each""#,
                        "A block can have only one of the two.",
                    );
                }
                Repeat::ForEach(for_each)
            }
        }
    }

    /// `count` or `for_each`, with its expression.
    pub fn argument(&self) -> Option<(&'static str, &Expr)> {
        match self {
            Repeat::Once => None,
            Repeat::Count(expr) => Some(("count", expr)),
            Repeat::ForEach(expr) => Some(("for_each", expr)),
        }
    }
}

impl Resource {
    pub(super) fn decode(block: &Block, mode: Mode, diagnostics: &mut Vec<Diagnostic>) -> Resource {
        const ARGUMENTS: &[&str] = &["count", "for_each", "provider", "depends_on"];
        const MANAGED: Shape = Shape {
            arguments: ARGUMENTS,
            blocks: &[("lifecycle", 0), ("_", 0), ("connection", 0), ("provisioner", 1)],
        };
        const OTHER: Shape = Shape { arguments: ARGUMENTS, blocks: &[("lifecycle", 0), ("_", 0)] };
        let (type_summary, name_summary) = match mode {
            Mode::Managed => ("Invalid resource type name", "Invalid resource name"),
            Mode::Data => ("Invalid data source name", "Invalid data resource name"),
            Mode::Ephemeral => ("Invalid ephemeral resource type", "Invalid ephemeral resource name"),
        };
        let type_name = name_label(block, 0, type_summary, diagnostics);
        let name = name_label(block, 1, name_summary, diagnostics);
        let (mut fields, mut body) =
            Fields::read_part(&block.body, if mode == Mode::Managed { &MANAGED } else { &OTHER }, diagnostics);
        // A block named _ holds the provider's arguments whose names the language has taken.
        if let Some(escaped) = fields.take_block("_") {
            body.override_with(&escaped.body);
        }
        let provider = fields.expr("provider").and_then(|expr| {
            parse_provider_reference(&fields.unquoted(&expr)).map_err(|error| fields.diagnostics.push(error)).ok()
        });
        let implied =
            || ProviderReference { name: type_name.split('_').next().unwrap_or_default().into(), alias: None };
        Resource {
            body,
            repeat: Repeat::decode(&mut fields),
            provider: provider.unwrap_or_else(implied),
            depends_on: fields.depends_on(),
            lifecycle: fields
                .take_block("lifecycle")
                .map(|b| Lifecycle::decode(&b, mode, fields.diagnostics))
                .unwrap_or_default(),
            provisioning: fields.into_blocks(),
            check: None,
            span: block.header.clone(),
            name: ResourceName { mode, type_name, name },
        }
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.lifecycle.preconditions.iter().chain(&self.lifecycle.postconditions)
    }
}

impl Lifecycle {
    fn decode(block: &Block, mode: Mode, diagnostics: &mut Vec<Diagnostic>) -> Lifecycle {
        const SHAPE: Shape = Shape {
            arguments: &["create_before_destroy", "prevent_destroy", "ignore_changes", "replace_triggered_by"],
            blocks: &[("precondition", 0), ("postcondition", 0), ("action_trigger", 0)],
        };
        let mut fields = Fields::read(&block.body, &SHAPE, diagnostics);
        for name in SHAPE.arguments.iter().filter(|_| mode != Mode::Managed) {
            if let Some(expr) = fields.expr(name) {
                let summary = format!("Invalid {} resource lifecycle argument", mode.name());
                fields.error(&expr.span, &summary, format!("{name} applies only to managed resources."));
            }
        }
        for trigger in fields.take_blocks("action_trigger") {
            fields.diagnostics.push(Diagnostic::unsupported("simulate cannot plan actions.").at(&trigger.header));
        }
        Lifecycle {
            create_before_destroy: fields.flag("create_before_destroy").unwrap_or(false),
            prevent_destroy: fields.flag("prevent_destroy").unwrap_or(false),
            ignore_changes: ignore_changes(&mut fields),
            replace_triggered_by: replace_triggers(&mut fields),
            preconditions: Condition::take_all(&mut fields, "precondition"),
            postconditions: Condition::take_all(&mut fields, "postcondition"),
        }
    }
}

fn ignore_changes(fields: &mut Fields) -> IgnoreChanges {
    if fields.expr("ignore_changes").is_some_and(|expr| expr.as_code().keyword().is_some_and(|word| &**word == "all")) {
        return IgnoreChanges::All;
    }
    let mut paths = Vec::new();
    for expr in fields.list("ignore_changes") {
        if expr.plain_text().is_some_and(|text| &**text == "*") {
            fields.error(
                &expr.span,
                "Invalid ignore_changes wildcard",
                "Since Terraform 0.12, write ignore_changes = all.",
            );
            continue;
        }
        let expr = fields.unquoted(&expr);
        match expr.static_reference() {
            Some(reference) => {
                let first = Step {
                    access: Access::Attribute(reference.root.clone()),
                    span: expr.span.part(0, reference.root.len()),
                };
                paths.push([first].into_iter().chain(reference.steps.iter().cloned()).collect());
            }
            None => fields.error(
                &expr.span,
                "Invalid expression",
                "ignore_changes takes names of arguments, with constant keys.",
            ),
        }
    }
    IgnoreChanges::Paths(paths)
}

fn replace_triggers(fields: &mut Fields) -> Vec<Expr> {
    const NOT_RESOURCES: [&str; 10] =
        ["var", "local", "module", "path", "terraform", "self", "count", "each", "data", "ephemeral"];
    let mut triggers = fields.list("replace_triggered_by");
    triggers.retain(|expr| {
        let is_key = |inner: &&Expr| {
            matches!(inner.span.text(), "count.index" | "each.key") || inner.span.text().starts_with("each.value")
        };
        let is_resource = expr.reference().is_some_and(|reference| !NOT_RESOURCES.contains(&&*reference.root));
        let is_sound = is_resource && expr.references().iter().skip(1).all(is_key);
        if !is_sound {
            let detail = "Only managed resources can trigger a replacement, with count.index or each as their keys. \
                          To watch another value, give it to a terraform_data resource as its input.";
            if expr.reference().is_some() {
                fields.error(&expr.span, "Invalid reference in replace_triggered_by expression", detail);
            }
            if !is_resource {
                fields.error(&expr.span, "Invalid replace_triggered_by expression", "This names no managed resource.");
            }
        }
        is_sound
    });
    triggers
}
