//! The user's answers for data sources, resources and modules, in Terraform's `.tfmock.hcl` language.

use std::path::{Path, PathBuf};

use simulate_value::{Str, Value};

use super::address::Address;
use crate::addr::{InstanceAddress, Key, Mode};
use crate::diag::{Diagnostic, Source, Span};
use crate::eval::constant;
use crate::host::Host;
use crate::schema::fields::{Fields, Shape};
use crate::syntax::{Block, parse_file};

#[derive(Clone)]
pub struct Mock {
    /// An object, of which only the attributes that the configuration leaves to the provider count.
    pub values: Value,
    pub span: Span,
}

/// In each list, a later entry wins.
#[derive(Clone, Default)]
pub struct Mocks {
    by_type: Vec<(Mode, Str, Mock)>,
    by_address: Vec<(Address, Mock)>,
}

const FILE: Shape = Shape {
    arguments: &[],
    blocks: &[("mock_resource", 1), ("mock_data", 1), ("override_resource", 0), ("override_data", 0)],
};

impl Mocks {
    /// The files that load by themselves.
    pub fn files_in_root(host: &dyn Host) -> impl Iterator<Item = PathBuf> + use<> {
        let names = host.list(Path::new(".")).unwrap_or_default().into_iter().map(|entry| entry.name);
        names.filter(|name| name.ends_with(".tfmock.hcl") || name.ends_with(".tfmock.json")).map(PathBuf::from)
    }

    /// Reads the root module's `*.tfmock.hcl`, and then `files`, which win.
    pub fn gather(host: &dyn Host, files: &[PathBuf], diagnostics: &mut Vec<Diagnostic>) -> Mocks {
        let mut mocks = Mocks::default();
        for path in Mocks::files_in_root(host).chain(files.iter().cloned()) {
            let Ok(source) = Source::read(host, &path).map_err(|error| diagnostics.push(error)) else { continue };
            let body = parse_file(&source, diagnostics);
            for block in Fields::read(&body, &FILE, diagnostics).into_blocks() {
                mocks.add(&block, diagnostics);
            }
        }
        mocks
    }

    fn add(&mut self, block: &Block, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
        const BY_TYPE: Shape = Shape { arguments: &["defaults", "override_during"], blocks: &[] };
        const BY_ADDRESS: Shape = Shape { arguments: &["values", "override_during", "target"], blocks: &[] };
        let mode = if block.name.ends_with("data") { Mode::Data } else { Mode::Managed };
        let shape = if block.labels.is_empty() { &BY_ADDRESS } else { &BY_TYPE };
        let mut fields = Fields::read(&block.body, shape, diagnostics);
        let values = fields
            .expr(shape.arguments[0])
            .map_or(Some(Value::empty_object()), |expr| constant(&expr, fields.diagnostics))?;
        if values.as_mapping().is_none() {
            fields.error(&block.header, "Invalid mock values", format!("{} must be an object.", shape.arguments[0]));
        }
        let mock = Mock { values, span: block.header.clone() };
        if let Some(label) = block.labels.first() {
            self.by_type.push((mode, label.text.clone(), mock));
            return Some(());
        }
        let expr = fields.required("target")?;
        let target = Address::from_expr(&expr).map_err(|error| fields.diagnostics.push(error)).ok()?;
        if target.resource.as_ref().is_none_or(|(name, _)| name.mode != mode) {
            fields.error(
                &expr.span,
                "Invalid override target",
                format!("{} takes the address of a {} block.", block.name, mode.keyword()),
            );
        }
        self.by_address.push((target, mock));
        Some(())
    }

    /// The most specific mock for an instance. A target with no key, on the resource or a module, fits every key.
    pub fn find(&self, instance: &InstanceAddress) -> Option<&Mock> {
        let keys = |target: &'_ Address| {
            target.modules.iter().map(|(_, key)| key.clone()).chain([target.last_key().clone()]).collect::<Vec<_>>()
        };
        let fits = |target: &Address| {
            target.contains_block(instance.module.calls(), &instance.resource)
                && keys(target)
                    .iter()
                    .zip(keys(&instance.into()))
                    .all(|(wanted, key)| *wanted == Key::None || *wanted == key)
        };
        let fitting = self.by_address.iter().filter(|(target, _)| fits(target));
        let best = fitting.max_by_key(|(target, _)| keys(target).iter().filter(|key| **key != Key::None).count());
        let resource = &instance.resource;
        let by_type =
            || self.by_type.iter().rfind(|(mode, name, _)| *mode == resource.mode && *name == resource.type_name);
        best.map(|(_, mock)| mock).or_else(|| by_type().map(|(.., mock)| mock))
    }
}
