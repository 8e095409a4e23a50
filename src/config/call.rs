//! `module` and `provider` blocks.

use std::fmt;

use simulate_value::Str;

use super::address::parse_provider_reference;
use super::resource::Repeat;
use crate::diag::{Diagnostic, Span};
use crate::schema::fields::{Fields, Shape, name_label, unsupported_block};
use crate::syntax::{Block, Body, Expr};
use crate::version::Constraints;

/// A provider configuration, by the names that one module uses: `aws` or `aws.west`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProviderReference {
    pub name: Str,
    pub alias: Option<Str>,
}

impl fmt::Display for ProviderReference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        self.alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
    }
}

pub struct ProviderConfig {
    pub body: Body,
    pub version: Option<Constraints>,
    pub span: Span,
}

pub struct ModuleCall {
    pub name: Str,
    pub source: Expr,
    pub version: Option<Expr>,
    pub repeat: Repeat,
    pub depends_on: Vec<Expr>,
    pub providers: Vec<PassedProvider>,
    /// The values of the child's variables.
    pub body: Body,
    pub span: Span,
}

pub struct PassedProvider {
    pub in_child: ProviderReference,
    pub in_parent: ProviderReference,
    pub span: Span,
}

impl ProviderConfig {
    pub(crate) fn decode(block: &Block, diagnostics: &mut Vec<Diagnostic>) -> (ProviderReference, ProviderConfig) {
        const SHAPE: Shape = Shape {
            arguments: &["alias", "version", "count", "for_each", "depends_on", "source"],
            blocks: &[("_", 0)],
        };
        let (mut fields, mut body) = Fields::read_part(&block.body, &SHAPE, diagnostics);
        for reserved in &SHAPE.arguments[2..] {
            if let Some(expr) = fields.expr(reserved) {
                fields.error(
                    &expr.span,
                    "Reserved argument name in provider block",
                    format!("A provider block cannot have {reserved}."),
                );
            }
        }
        if let Some(escaped) = fields.take_block("_") {
            body.override_with(&escaped.body);
        }
        let version = fields.expr("version").and_then(|expr| {
            let summary = "Version constraints inside provider configuration blocks are deprecated";
            fields.diagnostics.push(Diagnostic::warning(summary, "Move it to required_providers.").at(&expr.span));
            super::settings::version_constraints(&expr, fields.diagnostics)
        });
        let reference = ProviderReference { name: block.labels[0].text.clone(), alias: fields.text("alias") };
        (reference, ProviderConfig { body, version, span: block.header.clone() })
    }

    /// Before Terraform 0.15, a module announced with an empty block that it expects a configuration.
    pub fn is_empty(&self) -> bool {
        self.body.arguments.is_empty() && self.body.blocks.is_empty() && self.version.is_none()
    }
}

impl ModuleCall {
    pub(super) fn decode(block: &Block, diagnostics: &mut Vec<Diagnostic>) -> Option<ModuleCall> {
        const SHAPE: Shape = Shape {
            arguments: &["source", "version", "count", "for_each", "depends_on", "providers"],
            blocks: &[("_", 0)],
        };
        let name = name_label(block, 0, "Invalid module instance name", diagnostics);
        let (mut fields, mut body) = Fields::read_part(&block.body, &SHAPE, diagnostics);
        if let Some(escaped) = fields.take_block("_") {
            body.override_with(&escaped.body);
        }
        for reserved in body.blocks.extract_if(.., |inner| matches!(&*inner.name, "lifecycle" | "locals" | "provider"))
        {
            let mut error = unsupported_block(&reserved, &[], &[]);
            error.summary = "Reserved block type name in module block".into();
            fields.diagnostics.push(error);
        }
        Some(ModuleCall {
            name,
            version: fields.expr("version"),
            repeat: Repeat::decode(&mut fields),
            depends_on: fields.depends_on(),
            providers: passed_providers(&mut fields),
            source: fields.required("source")?,
            body,
            span: block.header.clone(),
        })
    }
}

pub fn passed_providers(fields: &mut Fields) -> Vec<PassedProvider> {
    let Some(map) = fields.expr("providers") else { return Vec::new() };
    if map.entries().is_none() {
        fields.error(&map.span, "Invalid expression", "Write providers = { aws = aws.west }.");
    }
    let passed = |(key, value): &(Expr, Expr)| {
        let in_child = parse_provider_reference(&key.string_as_code())?;
        Ok(PassedProvider {
            in_child,
            in_parent: parse_provider_reference(&value.string_as_code())?,
            span: key.span.clone(),
        })
    };
    let entries = map.entries().unwrap_or_default().iter().map(passed);
    entries.filter_map(|passed| passed.map_err(|error| fields.diagnostics.push(error)).ok()).collect()
}
