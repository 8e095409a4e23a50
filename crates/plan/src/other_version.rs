//! Planning with no pack of the provider version that the configuration wants.

use std::sync::Arc;

use simulate_config::Resource;
use simulate_eval::addr::{InstanceAddress, Mode};
use simulate_syntax::phrases::shell_word;
use simulate_value::Value;

use super::resource::Instance;
use crate::graph::{BoundResource, Narrowed, ProviderSlot};
use crate::walk::Walker;
use crate::walk_output::WalkOutput;
use crate::{EvalContext, GuessKind};

impl Walker {
    /// How one instance is read. It keeps the pack unless it sets, or has set, something that the pack lacks.
    pub(super) fn binding_for<'b>(
        &self,
        resource: &Resource,
        binding: &'b BoundResource,
        address: &InstanceAddress,
        context: EvalContext,
    ) -> &'b BoundResource {
        if self.graph().providers[binding.provider].other_version.is_none() && self.earlier_premises().is_none() {
            return binding;
        }
        let stored = self.request.prior.current(address);
        if stored.is_some_and(|object| object.arguments.is_some()) && address.resource.mode == Mode::Managed {
            return binding.as_written(&resource.body);
        }
        let fits = |narrowed: &&Narrowed| match self.request.planned.get(address) {
            Some(change) => Arc::ptr_eq(&change.schema, &narrowed.binding.schema),
            None => {
                stored.is_none_or(|object| narrowed.fits_stored(object))
                    && binding.body.decode(&mut self.evaluator(&context)).is_some_and(|written| narrowed.fits(&written))
            }
        };
        binding.narrowed().filter(fits).map_or(binding, |narrowed| &narrowed.binding)
    }

    /// Says that a provider has no pack, or one of another version, and how to get the right one.
    pub(super) fn note_missing_pack(&self, slot: &ProviderSlot, out: &mut WalkOutput) {
        let source = &slot.address.source;
        let name = format_args!("{}/{}", source.namespace, source.name);
        match &slot.other_version {
            Some(other) => {
                out.guess(GuessKind::OtherVersion, format!("{name} {} in place of {}", other.packed, other.wanted))
            }
            None if slot.unconfigured.config_schema().is_none() => out.guess(GuessKind::NoPack, name),
            None => return,
        }
        if let Some(binary) = self.planner.configuration.catalog.binary(&*self.planner.inputs.host, source) {
            out.guess(
                GuessKind::Learnable,
                format!("simulate provider learn {}", shell_word(&binary.to_string_lossy())),
            );
        }
    }
}

impl Instance<'_> {
    fn slot(&self) -> &ProviderSlot {
        &self.walker.graph().providers[self.binding.provider]
    }

    /// An attribute that is in neither state nor configuration is new in the pack's version, so it cannot change.
    pub(super) fn without_version_changes(&self, planned: Value, prior: &Value, config: &Value) -> Value {
        let stored = self.slot().other_version.as_ref().and_then(|_| self.walker.request.prior.current(&self.address));
        let Some(stored) = stored else { return planned };
        let is_new = |name: &str| stored.attributes.get(name).is_none() && config.get_or_null(name).is_null();
        let new = prior.entries().iter().filter(|(name, _)| is_new(name));
        new.fold(planned, |planned, (name, value)| planned.with_attribute(name, value.clone()))
    }

    /// A block that does not fit the pack is taken as written, but the pack still knows its secrets.
    pub(super) fn with_pack_secrets(&self, object: Value) -> Value {
        let name = &self.resource.name;
        match (!self.binding.has_pack).then(|| self.slot().unconfigured.schema(name.mode, &name.type_name)).flatten() {
            Some(schema) => schema.block.mark_sensitive(&object),
            None => object,
        }
    }
}
