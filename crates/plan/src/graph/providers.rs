//! Finding the provider configuration of each resource, and the schema that it brings.

use simulate_config::state::ProviderAddress;
use simulate_config::{ModuleId, ProviderReference, Repeat, Resource};
use simulate_eval::addr::{Mode, ProviderSource};
use simulate_eval::schema::BoundBody;
use simulate_provider::Catalog;
use simulate_syntax::Body;
use simulate_syntax::diag::{Diagnostic, did_you_mean};
use simulate_value::Str;

use super::{BoundResource, Graph, Item, NodeId, ProviderKey, ProviderSlot};

impl Graph {
    /// Adds a node for each provider block.
    pub(super) fn add_provider_blocks(&mut self, catalog: &Catalog) -> Result<(), Diagnostic> {
        for (id, placed) in self.config.clone().modules.iter_enumerated() {
            let call = self.config.call_of(id);
            let passed: Vec<_> = call.iter().flat_map(|call| &call.providers).map(|p| p.in_child.clone()).collect();
            for (reference, block) in &placed.module.providers {
                // An empty block in a called module stands for the configuration that it inherits or is passed.
                if id != ModuleId::ROOT && block.is_empty() && (reference.alias.is_none() || passed.contains(reference))
                {
                    continue;
                }
                self.refuse_repeated_caller(id)?;
                let source = placed.module.provider_source(&reference.name);
                let position = self.add_provider(catalog, id, source, reference.alias.clone(), Some(&block.body))?;
                if let Repeat::ForEach(each) = &block.repeat {
                    self.providers[position].repeat = Repeat::ForEach(each.clone());
                }
            }
        }
        Ok(())
    }

    fn refuse_repeated_caller(&self, mut module: ModuleId) -> Result<(), Diagnostic> {
        while let Some((call, (parent, _))) = self.config.call_of(module).zip(self.config.modules[module].parent) {
            if !matches!(call.repeat, Repeat::Once) || !call.depends_on.is_empty() {
                let at = call
                    .repeat
                    .argument()
                    .map(|(_, expr)| expr)
                    .or(call.depends_on.first())
                    .map_or(&call.span, |expr| &expr.span);
                let detail = "This module has provider blocks of its own. Move them to the caller, and pass them with providers.";
                return Err(
                    Diagnostic::error("Module is incompatible with count, for_each, and depends_on", detail).at(at)
                );
            }
            module = parent;
        }
        Ok(())
    }

    pub(super) fn add_provider(
        &mut self,
        catalog: &Catalog,
        module: ModuleId,
        source: ProviderSource,
        alias: Option<Str>,
        body: Option<&Body>,
    ) -> Result<usize, Diagnostic> {
        let (unconfigured, position) = (catalog.open(&source)?, self.providers.len());
        let mut body = body.map(|body| {
            unconfigured
                .config_schema()
                .map_or_else(|| BoundBody::inferred(body), |schema| BoundBody::new(body, &schema))
        });
        let other_version = catalog.other_version(&source);
        if let Some((body, other)) = body.as_mut().zip(other_version.as_ref()) {
            body.amend_errors(&mut |error| *error = other.excuse(error.clone(), "it is ignored"));
        }
        let address = ProviderAddress { module: self.config.modules[module].path.clone(), source, alias };
        let node = self.add_node(module, Item::Provider(position));
        self.providers.push(ProviderSlot {
            address,
            node,
            unconfigured,
            body,
            repeat: Repeat::Once,
            other_version,
            is_used: false,
        });
        Ok(position)
    }

    /// Follows `providers` maps and inheritance up to a provider block, or to the root's implied one. `key` is
    /// set to any that is given on the way.
    pub(super) fn find_provider(
        &mut self,
        catalog: &Catalog,
        mut module: ModuleId,
        reference: &ProviderReference,
        key: &mut Option<ProviderKey>,
    ) -> Result<Option<usize>, Diagnostic> {
        let config = self.config.clone();
        let (source, mut alias) = (self.module(module).provider_source(&reference.name), reference.alias.clone());
        loop {
            let is_it = |slot: &ProviderSlot| {
                self.node(slot.node).module == module && slot.address.source == source && slot.address.alias == alias
            };
            if let Some(position) = self.providers.iter().position(is_it) {
                return Ok(Some(position));
            }
            let Some((call, (parent, _))) = config.call_of(module).zip(config.modules[module].parent) else {
                // Terragrunt and its like write the provider blocks just before they run Terraform.
                if alias.is_some() && !config.is_partial {
                    return Ok(None);
                }
                return self.add_provider(catalog, ModuleId::ROOT, source, alias, None).map(Some);
            };
            let is_passed = |child: &ProviderReference| {
                child.alias == alias && self.module(module).provider_source(&child.name) == source
            };
            alias = match call.providers.iter().find(|passed| is_passed(&passed.in_child)) {
                Some(passed) => {
                    if let Some(expr) = passed.key.clone() {
                        *key = Some(ProviderKey { expr, passed_to: Some(module) });
                    }
                    passed.in_parent.alias.clone()
                }
                None if alias.is_some() => return Ok(None),
                None => None,
            };
            module = parent;
        }
    }

    /// Whether the root module has a block for `reference`, or is given one. A partial configuration may get one yet.
    fn root_defines(&self, reference: &ProviderReference) -> bool {
        let (source, alias) = (self.module(ModuleId::ROOT).provider_source(&reference.name), reference.alias.clone());
        let address = ProviderAddress { module: Vec::new(), source, alias };
        self.config.is_partial || address.alias.is_none() || self.providers.iter().any(|slot| slot.address == address)
    }

    /// An error for each alias that the root module expects from a caller. It is valid, but cannot be planned.
    pub fn undefined_providers(&self) -> impl Iterator<Item = Diagnostic> {
        let declared =
            self.module(ModuleId::ROOT).settings.required_providers.values().flat_map(|required| &required.aliases);
        declared.filter(|alias| !self.root_defines(alias)).map(|alias| {
            let detail = format!(
                "configuration_aliases expects {alias} from a caller, and the root module has none. Add a provider block with that alias."
            );
            Diagnostic::error("Undefined provider configuration", detail)
        })
    }

    /// Each alias that a module declares must be passed to it.
    pub(super) fn check_passed_providers(&self, diagnostics: &mut Vec<Diagnostic>) {
        for (id, call) in self.config.modules.keys().filter_map(|id| Some((id, self.config.call_of(id)?))) {
            let module = self.module(id);
            for alias in module.settings.required_providers.values().flat_map(|required| &required.aliases) {
                if call.providers.iter().all(|passed| passed.in_child != *alias)
                    && !module.providers.contains_key(alias)
                {
                    let detail = format!("The module expects {alias}. Pass it with providers = {{ {alias} = … }}.");
                    diagnostics
                        .push(Diagnostic::error("Missing required provider configuration", detail).at(&call.span));
                }
            }
            let parent = self.config.modules[id].parent.map_or(ModuleId::ROOT, |(parent, _)| parent);
            let caller = self.module(parent);
            for passed in call.providers.iter().filter(|_| !self.config.modules[id].is_missing) {
                let (wanted, given) =
                    (module.provider_source(&passed.in_child.name), caller.provider_source(&passed.in_parent.name));
                if wanted != given {
                    let detail = format!(
                        "In the module {} is {wanted}, but {} here is {given}.",
                        passed.in_child, passed.in_parent
                    );
                    diagnostics.push(Diagnostic::error("Provider type mismatch", detail).at(&passed.span));
                } else if parent == ModuleId::ROOT && !self.root_defines(&passed.in_parent) {
                    let address =
                        ProviderAddress { module: Vec::new(), source: given, alias: passed.in_parent.alias.clone() };
                    let detail = format!("There is no provider block for {}.", passed.in_parent);
                    diagnostics.push(Diagnostic::error(format!("missing provider {address}"), detail).at(&passed.span));
                }
            }
        }
    }

    /// An error here stops everything; a type that does not exist stops only its own node.
    pub(super) fn bind(&mut self, catalog: &Catalog, id: NodeId, resource: &Resource) -> Result<(), Diagnostic> {
        let mut provider_key = resource.provider_key.clone().map(|expr| ProviderKey { expr, passed_to: None });
        let position = self
            .find_provider(catalog, self.node(id).module, &resource.provider, &mut provider_key)?
            .ok_or_else(|| {
                let detail = format!(
                    "{} uses {}, but no provider block with that alias reaches its module.",
                    self.name(id),
                    resource.provider
                );
                Diagnostic::error("Provider configuration not present", detail).at(&resource.span)
            })?;
        self.providers[position].is_used = true;
        let slot = &self.providers[position];
        if slot.body.is_some() && slot.repeat.has_keys() != provider_key.is_some() {
            let detail = format!(
                "A key goes with a provider block that has for_each, and only with that: {}.",
                resource.provider
            );
            return Err(Diagnostic::error("Invalid provider configuration reference", detail).at(&resource.span));
        }
        let (mode, type_name) = (resource.name.mode, &resource.name.type_name);
        let mut misfits = Vec::new();
        let mut packed = slot
            .unconfigured
            .schema(mode, type_name)
            .map(|schema| (BoundBody::new(&resource.body, &schema.block), schema));
        if let Some(other) = &slot.other_version {
            let mut excuse = |error| {
                misfits.push(other.excuse(
                    error,
                    "an instance that needs this is taken as written, and its replacement is not judged",
                ))
            };
            match &mut packed {
                Some((body, _)) => body.amend_errors(&mut |error| excuse(error.clone())),
                None => excuse(invalid_type(slot, resource)),
            }
        }
        let binding = match packed {
            Some((body, schema)) if misfits.is_empty() => {
                BoundResource::new(position, provider_key, body, Some(schema))
            }
            packed if slot.unconfigured.config_schema().is_none() || !misfits.is_empty() => {
                let mut binding = BoundResource::new(position, provider_key, BoundBody::inferred(&resource.body), None);
                packed.into_iter().for_each(|(body, schema)| binding.narrow(body, schema));
                binding
            }
            _ => {
                let error = invalid_type(slot, resource);
                self.node_mut(id).problems.push(error);
                return Ok(());
            }
        };
        self.node_mut(id).problems.append(&mut misfits);
        self.node_mut(id).binding = Some(Box::new(binding));
        Ok(())
    }
}

fn invalid_type(slot: &ProviderSlot, resource: &Resource) -> Diagnostic {
    let (mode, type_name) = (resource.name.mode, &resource.name.type_name);
    let kind = match mode {
        Mode::Managed => "resource type",
        Mode::Data => "data source",
        Mode::Ephemeral => "ephemeral resource",
    };
    let hint = did_you_mean(type_name, slot.unconfigured.type_names(mode));
    let detail = format!("The provider {} has no {kind} {type_name:?}.{hint}", slot.address.source.name);
    Diagnostic::error(format!("Invalid {kind}"), detail).at(&resource.span)
}
