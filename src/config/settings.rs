//! The `terraform` block, and the lock file.

use std::path::Path;

use simulate_value::{Str, Type, convert};

use super::Declarations;
use super::address::parse_provider_reference;
use super::call::ProviderReference;
use crate::addr::ProviderSource;
use crate::diag::{Diagnostic, Source, Span};
use crate::eval::constant;
use crate::host::Host;
use crate::schema::fields::{Fields, Shape};
use crate::syntax::{Argument, Block, Expr, parse_file};
use crate::version::{Constraints, Version};

pub(super) const SETTINGS: Shape = Shape {
    arguments: &["required_version", "experiments", "language"],
    blocks: &[("required_providers", 0), ("backend", 1), ("cloud", 0), ("provider_meta", 1)],
};

#[derive(Default)]
pub struct Settings {
    pub required_versions: Vec<(Constraints, Span)>,
    pub required_providers: Declarations<Str, RequiredProvider>,
    /// A `backend` or `cloud` block.
    pub backend: Option<Block>,
    requirements_span: Option<Span>,
}

pub struct RequiredProvider {
    pub source: ProviderSource,
    pub version: Constraints,
    /// The configurations that the caller must pass in.
    pub aliases: Vec<ProviderReference>,
}

impl Settings {
    pub(super) fn add(&mut self, block: &Block, diagnostics: &mut Vec<Diagnostic>) {
        let mut fields = Fields::read(&block.body, &SETTINGS, diagnostics);
        if let Some(expr) = fields.expr("required_version") {
            self.required_versions
                .extend(version_constraints(&expr, fields.diagnostics).map(|wanted| (wanted, expr.span)));
        }
        for experiment in fields.list("experiments") {
            fields.error(
                &experiment.span,
                "Module uses experimental features",
                "Experiments work only in alpha releases. Remove this.",
            );
        }
        for requirements in fields.take_blocks("required_providers") {
            if let Some(first) = self.requirements_span.replace(requirements.header.clone()) {
                fields.error(
                    &requirements.header,
                    "Duplicate required providers configuration",
                    format!("There is already one at {first}."),
                );
            }
            for argument in &requirements.body.arguments {
                self.required_providers.insert(argument.name.clone(), RequiredProvider::decode(argument, &mut fields));
            }
        }
        for backend in fields.take_blocks("backend").into_iter().chain(fields.take_blocks("cloud")) {
            match &self.backend {
                Some(first) => fields.error(
                    &backend.header,
                    "Duplicate 'backend' configuration block",
                    format!("There is already one at {}.", first.header),
                ),
                None => self.backend = Some(backend),
            }
        }
    }

    /// The kind of backend that keeps state elsewhere, such as `s3`.
    pub fn remote_backend(&self) -> Option<&str> {
        let backend = self.backend.as_ref()?;
        Some(&**backend.labels.first().map_or(&backend.name, |label| &label.text)).filter(|kind| *kind != "local")
    }

    /// An argument of a `local` backend, such as `path`.
    pub fn local_setting(&self, name: &str) -> Option<&str> {
        let backend = self.backend.as_ref().filter(|_| self.remote_backend().is_none())?;
        backend.body.argument(name)?.value.plain_text().map(|text| &**text)
    }
}

impl RequiredProvider {
    fn decode(argument: &Argument, fields: &mut Fields) -> RequiredProvider {
        let mut required = RequiredProvider {
            source: ProviderSource::implied(&argument.name),
            version: Constraints::default(),
            aliases: Vec::new(),
        };
        let Some(entries) = argument.value.entries() else {
            required.version = version_constraints(&argument.value, fields.diagnostics).unwrap_or_default();
            return required;
        };
        for (key, value) in entries {
            match key.plain_text().map(|key| &**key) {
                Some("version") => {
                    required.version = version_constraints(value, fields.diagnostics).unwrap_or_default()
                }
                Some("source") => match value.plain_text().and_then(|source| ProviderSource::parse(source)) {
                    Some(source) => required.source = source,
                    None => fields.error(
                        &value.span,
                        "Invalid provider source string",
                        "Write it as \"namespace/name\", such as \"hashicorp/aws\".",
                    ),
                },
                Some("configuration_aliases") => {
                    let aliases = value
                        .elements()
                        .unwrap_or_default()
                        .iter()
                        .map(|alias| parse_provider_reference(&alias.as_code()));
                    required
                        .aliases
                        .extend(aliases.filter_map(|alias| alias.map_err(|error| fields.diagnostics.push(error)).ok()));
                }
                _ => fields.error(
                    &key.span,
                    "Invalid required_providers object",
                    "It can hold source, version and configuration_aliases.",
                ),
            }
        }
        required
    }
}

pub(super) fn version_constraints(expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<Constraints> {
    let text = convert(&constant(expr, diagnostics)?, &Type::String).ok();
    let constraints =
        text.and_then(
            |text| if text.is_null() { Some(Constraints::default()) } else { Constraints::parse(text.as_str()?) },
        );
    if constraints.is_none() {
        diagnostics.push(
            Diagnostic::error("Invalid version constraint", "Write one such as \">= 1.2\" or \"~> 6.0\".")
                .at(&expr.span),
        );
    }
    constraints
}

/// The provider versions that `.terraform.lock.hcl` records, if there is one.
pub fn locked_versions(host: &dyn Host, diagnostics: &mut Vec<Diagnostic>) -> Vec<(ProviderSource, Version)> {
    let path = Path::new(".terraform.lock.hcl");
    if host.is_directory(path).is_err() {
        return Vec::new();
    }
    let Ok(source) = Source::read(host, path).map_err(|error| diagnostics.push(error)) else { return Vec::new() };
    let locked = |block: &Block| {
        let version = Version::parse(block.body.argument("version")?.value.plain_text()?)?;
        Some((ProviderSource::parse(&block.labels.first()?.text)?, version))
    };
    parse_file(&source, diagnostics).blocks.iter().filter_map(locked).collect()
}
