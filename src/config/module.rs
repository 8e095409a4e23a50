//! The declarations in one directory.

use std::hash::Hash;
use std::path::Path;

use indexmap::map::Entry;
use simulate_value::Str;

use super::Declarations;
use super::call::{ModuleCall, ProviderConfig, ProviderReference};
use super::named::{Check, Local, Output, Variable};
use super::refactoring::{Import, Moved, Removed};
use super::resource::Resource;
use super::settings::Settings;
use crate::addr::{Mode, ProviderSource, ResourceName};
use crate::diag::{Diagnostic, Span};
use crate::host::Host;
use crate::schema::fields::unsupported_block;
use crate::syntax::Block;

#[derive(Default)]
pub struct Module {
    pub settings: Settings,
    pub providers: Declarations<ProviderReference, ProviderConfig>,
    pub variables: Declarations<Str, Variable>,
    pub locals: Declarations<Str, Local>,
    pub outputs: Declarations<Str, Output>,
    /// Those inside `check` blocks too.
    pub resources: Declarations<ResourceName, Resource>,
    pub calls: Declarations<Str, ModuleCall>,
    pub checks: Declarations<Str, Check>,
    pub moved: Vec<Moved>,
    pub removed: Vec<Removed>,
    pub imports: Vec<Import>,
}

impl Module {
    /// What can be read of one directory. Faults are left for a full load to report.
    pub fn skim(host: &dyn Host, directory: &Path) -> Module {
        let blocks = super::files::read_blocks(host, directory, &mut Vec::new());
        Module::decode(&blocks.ok().flatten().unwrap_or_default(), &mut Vec::new())
    }

    pub(super) fn decode(blocks: &[Block], diagnostics: &mut Vec<Diagnostic>) -> Module {
        let mut module = Module::default();
        for block in blocks {
            let error = module.add(block, diagnostics).err();
            diagnostics.extend(error);
        }
        module
    }

    fn add(&mut self, block: &Block, diagnostics: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        let name = || block.labels[0].text.clone();
        match &*block.name {
            "terraform" => self.settings.add(block, diagnostics),
            "provider" => {
                let (reference, provider) = ProviderConfig::decode(block, diagnostics);
                declare(&mut self.providers, reference, provider, |p| &p.span, "Duplicate provider configuration")?;
            }
            "variable" => {
                let variable = Variable::decode(block, diagnostics);
                declare(&mut self.variables, name(), variable, |v| &v.span, "Duplicate variable declaration")?;
            }
            "locals" => {
                diagnostics.extend(block.body.blocks.iter().map(|inner| {
                    let mut error = unsupported_block(inner, &[&inner.name], &[]);
                    error.summary = format!("Unexpected {:?} block", inner.name);
                    error
                }));
                for argument in &block.body.arguments {
                    let local =
                        Local { value: argument.value.clone(), span: argument.name_span.to(&argument.value.span) };
                    diagnostics.extend(
                        declare(
                            &mut self.locals,
                            argument.name.clone(),
                            local,
                            |l| &l.span,
                            "Duplicate local value definition",
                        )
                        .err(),
                    );
                }
            }
            "output" => declare(
                &mut self.outputs,
                name(),
                Output::decode(block, diagnostics),
                |o| &o.span,
                "Duplicate output definition",
            )?,
            "module" => {
                if let Some(call) = ModuleCall::decode(block, diagnostics) {
                    declare(&mut self.calls, name(), call, |call| &call.span, "Duplicate module call")?;
                }
            }
            "resource" => self.add_resource(Resource::decode(block, Mode::Managed, diagnostics))?,
            "data" => self.add_resource(Resource::decode(block, Mode::Data, diagnostics))?,
            "ephemeral" => self.add_resource(Resource::decode(block, Mode::Ephemeral, diagnostics))?,
            "check" => {
                let (check, data) = Check::decode(block, diagnostics);
                declare(
                    &mut self.checks,
                    name(),
                    check,
                    |check| &check.span,
                    &format!("Duplicate check {:?} configuration", name()),
                )?;
                data.map_or(Ok(()), |data| self.add_resource(data))?;
            }
            "moved" => self.moved.extend(Moved::decode(block, diagnostics)),
            "removed" => self.removed.extend(Removed::decode(block, diagnostics)),
            "import" => self.imports.extend(Import::decode(block, diagnostics)),
            other => {
                return Err(Diagnostic::unsupported(format!("simulate cannot plan {other} blocks.")).at(&block.header));
            }
        }
        Ok(())
    }

    fn add_resource(&mut self, resource: Resource) -> Result<(), Diagnostic> {
        let summary = format!("Duplicate {} {:?} configuration", resource.name.mode.keyword(), resource.name.type_name);
        declare(&mut self.resources, resource.name.clone(), resource, |resource| &resource.span, &summary)
    }

    /// The provider that a local name stands for in this module.
    pub fn provider_source(&self, local_name: &str) -> ProviderSource {
        let required = self.settings.required_providers.get(local_name);
        required.map_or_else(|| ProviderSource::implied(local_name), |required| required.source.clone())
    }
}

fn declare<K: Hash + Eq, V>(
    declarations: &mut Declarations<K, V>,
    name: K,
    declaration: V,
    span: fn(&V) -> &Span,
    summary: &str,
) -> Result<(), Diagnostic> {
    match declarations.entry(name) {
        Entry::Occupied(first) => {
            let detail = format!("This name is already declared at {}.", span(first.get()));
            return Err(Diagnostic::error(summary, detail).at(span(&declaration)));
        }
        Entry::Vacant(entry) => entry.insert(declaration),
    };
    Ok(())
}
