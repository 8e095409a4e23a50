//! A module's files, read into one list of blocks with override files applied.

use std::path::Path;
use std::sync::Arc;

use crate::diag::{Diagnostic, Source};
use crate::host::{DirectoryEntry, Host, clean_path};
use crate::parallel::in_parallel;
use crate::schema::fields::Shape;
use crate::syntax::{Block, Body, parse_file};

/// In bytes. Below this, starting a thread costs more than it saves.
const LARGEST_SERIAL_MODULE: usize = 32 << 10;

const FILE: Shape = Shape {
    arguments: &[],
    blocks: &[
        ("terraform", 0),
        ("provider", 1),
        ("variable", 1),
        ("locals", 0),
        ("output", 1),
        ("module", 1),
        ("resource", 2),
        ("data", 2),
        ("ephemeral", 2),
        ("action", 2),
        ("moved", 0),
        ("removed", 0),
        ("import", 0),
        ("check", 1),
    ],
};

/// The name of a configuration file without its extension. Editors' hidden files do not count.
fn stem(file_name: &str) -> Option<&str> {
    let mut stems =
        [".tf", ".tf.json", ".tofu", ".tofu.json"].into_iter().filter_map(|end| file_name.strip_suffix(end));
    stems.next().filter(|_| !file_name.starts_with('.'))
}

#[cfg(feature = "cli")]
pub fn is_configuration_file(file_name: &str) -> bool {
    stem(file_name).is_some()
}

/// OpenTofu reads `a.tofu` in place of `a.tf`, and `a.tofu.json` in place of `a.tf.json`.
fn is_superseded(file_name: &str, stem: &str, entries: &[DirectoryEntry]) -> bool {
    file_name[stem.len()..].strip_prefix(".tf").is_some_and(|rest| {
        let twin = format!("{stem}.tofu{rest}");
        entries.binary_search_by(|entry| entry.name.cmp(&twin)).is_ok()
    })
}

/// The top-level blocks in `directory`; `None` if it has no configuration file.
pub fn read_blocks(
    host: &dyn Host,
    directory: &Path,
    diagnostics: &mut Vec<Diagnostic>,
) -> std::io::Result<Option<Vec<Block>>> {
    let entries = host.list(directory)?;
    let files = entries.iter().filter(|entry| !entry.is_directory).filter_map(|entry| {
        let stem = stem(&entry.name).filter(|stem| !is_superseded(&entry.name, stem, &entries))?;
        Some((stem, Source::read(host, &clean_path(&directory.join(&entry.name)))))
    });
    let (stems, sources): (Vec<_>, Vec<_>) = files.unzip();
    let size: usize = sources.iter().flatten().map(|source| source.text().len()).sum();
    let parsed = match size > LARGEST_SERIAL_MODULE {
        true => in_parallel(&sources, parse_blocks),
        false => sources.iter().map(parse_blocks).collect(),
    };
    let (mut blocks, mut overrides) = (Vec::new(), Vec::new());
    for (stem, (found, mut problems)) in stems.iter().zip(parsed) {
        diagnostics.append(&mut problems);
        if *stem == "override" || stem.ends_with("_override") { &mut overrides } else { &mut blocks }.extend(found);
    }
    for block in overrides {
        apply_override(&mut blocks, block, diagnostics);
    }
    Ok((!stems.is_empty()).then_some(blocks))
}

fn parse_blocks(source: &Result<Arc<Source>, Diagnostic>) -> (Vec<Block>, Vec<Diagnostic>) {
    let mut diagnostics = Vec::from_iter(source.as_ref().err().cloned());
    let body = source.as_ref().ok().map(|source| parse_file(source, &mut diagnostics));
    // What is left of a damaged file would only draw more errors.
    let blocks = body.filter(|_| diagnostics.is_empty()).map(|body| FILE.blocks_of(body, &mut diagnostics));
    (blocks.unwrap_or_default(), diagnostics)
}

fn apply_override(blocks: &mut Vec<Block>, block: Block, diagnostics: &mut Vec<Diagnostic>) {
    let alias = |block: &Block| block.body.argument("alias").and_then(|alias| alias.value.plain_text().cloned());
    let is_same = |base: &&mut Block| {
        base.name == block.name
            && base.labels.iter().map(|label| &label.text).eq(block.labels.iter().map(|label| &label.text))
            && (&*block.name != "provider" || alias(base) == alias(&block))
    };
    let error = |summary: String, detail: &str| Diagnostic::error(summary, detail).at(&block.header);
    match (&*block.name, blocks.iter_mut().find(is_same)) {
        ("locals", _) => override_locals(blocks, &block, diagnostics),
        ("terraform", _) => override_settings(blocks, block, diagnostics),
        (name @ ("moved" | "removed" | "import"), _) => {
            diagnostics
                .push(error(format!("Cannot override '{name}' blocks"), "This block belongs in an ordinary file."));
        }
        ("check", _) => {
            diagnostics.push(error("Can't override check blocks".into(), "This block belongs in an ordinary file."))
        }
        (_, Some(base)) => override_block(&mut base.body, &block.body, diagnostics),
        ("provider", None) if alias(&block).is_none() => blocks.push(block),
        (name, None) => {
            let what = match name {
                "variable" => "base variable declaration to override",
                "output" => "base output definition to override",
                "module" => "module call to override",
                "provider" => "base provider configuration for override",
                "data" => "data resource to override",
                _ => "resource to override",
            };
            diagnostics.push(error(
                format!("Missing {what}"),
                "An override file can only change a block that another file declares.",
            ));
        }
    }
}

fn override_block(base: &mut Body, other: &Body, diagnostics: &mut Vec<Diagnostic>) {
    let is_lifecycle = |name: &str| (name == "lifecycle").then_some(0);
    let mut other = other.with_json_blocks(is_lifecycle, diagnostics).into_owned();
    *base = base.with_json_blocks(is_lifecycle, diagnostics).into_owned();
    if let Some(depends_on) = other.argument("depends_on") {
        diagnostics.push(
            Diagnostic::error("Unsupported override", "depends_on cannot be overridden.").at(&depends_on.value.span),
        );
    }
    let nested = other.blocks.iter().flat_map(|block| [block].into_iter().chain(&block.body.blocks));
    for condition in nested.filter(|block| matches!(&*block.name, "validation" | "precondition" | "postcondition")) {
        let summary = format!("Can't override {} blocks", condition.name);
        diagnostics.push(Diagnostic::error(summary, "This block belongs in an ordinary file.").at(&condition.header));
    }
    // Unlike other nested blocks, lifecycle is merged argument by argument. An empty list changes nothing.
    if let Some(lifecycle) = base.blocks.iter_mut().find(|block| &*block.name == "lifecycle") {
        for mut changes in other.blocks.extract_if(.., |block| &*block.name == "lifecycle") {
            changes
                .body
                .arguments
                .retain(|a| &*a.name != "replace_triggered_by" && a.value.elements().is_none_or(|all| !all.is_empty()));
            lifecycle.body.override_with(&changes.body);
        }
    }
    base.override_with(&other);
}

fn override_locals(blocks: &mut [Block], other: &Block, diagnostics: &mut Vec<Diagnostic>) {
    for local in &other.body.arguments {
        let mut declared =
            blocks.iter_mut().filter(|block| &*block.name == "locals").flat_map(|block| &mut block.body.arguments);
        match declared.find(|base| base.name == local.name) {
            Some(base) => *base = local.clone(),
            None => {
                let detail = format!("No other file declares local.{}.", local.name);
                diagnostics.push(
                    Diagnostic::error("Missing base local value definition to override", detail).at(&local.name_span),
                );
            }
        }
    }
}

/// Each setting, and each required provider, is replaced on its own.
fn override_settings(blocks: &mut Vec<Block>, mut other: Block, diagnostics: &mut Vec<Diagnostic>) {
    let label_count =
        |name: &str| super::settings::SETTINGS.blocks.iter().find(|(known, _)| *known == name).map(|(_, n)| *n);
    let is_backend = |block: &Block| matches!(&*block.name, "backend" | "cloud");
    let is_requirements = |block: &Block| &*block.name == "required_providers";
    other.body = other.body.with_json_blocks(label_count, diagnostics).into_owned();
    for base in blocks.iter_mut().filter(|block| &*block.name == "terraform") {
        base.body = base.body.with_json_blocks(label_count, diagnostics).into_owned();
        base.body.arguments.retain(|argument| other.body.argument(&argument.name).is_none());
        base.body.blocks.retain(|block| !is_backend(block) || !other.body.blocks.iter().any(is_backend));
        if let Some(required) = base.body.blocks.iter_mut().find(|block| is_requirements(block)) {
            other
                .body
                .blocks
                .extract_if(.., |block| is_requirements(block))
                .for_each(|b| required.body.override_with(&b.body));
        }
    }
    blocks.push(other);
}
