//! What a test changes about a walk.

use std::rc::Rc;

use simulate_value::{Marks, Value};

use super::scope::{ScopeId, Site, Slot};
use super::walk::{Purpose, Walk};
use crate::addr::{InstanceAddress, ModuleInstance};
use crate::eval::{Evaluator, Tracer};
use crate::graph::Item;
use crate::provider::Provider;
use crate::state::ProviderAddress;

pub trait Harness {
    /// A configured provider that takes the place of this configuration, whose block is then not evaluated.
    fn provider(&self, address: &ProviderAddress) -> Option<Rc<dyn Provider>>;

    /// A mock that answers for one instance, in front of its `real` provider.
    fn stand_in(
        &self,
        instance: &InstanceAddress,
        configuration: &ProviderAddress,
        real: &Rc<dyn Provider>,
    ) -> Option<Rc<dyn Provider>>;

    /// The outputs of a module instance in which nothing is to be evaluated.
    fn module_outputs(&self, module: &ModuleInstance) -> Option<&Value>;

    /// Whether managed resources stay as they are in state.
    fn is_refresh_only(&self) -> bool;

    fn tracer(&self) -> Option<&dyn Tracer>;
}

impl Walk {
    pub(super) fn harness(&self) -> Option<&dyn Harness> {
        self.program.harness.as_deref()
    }

    pub(super) fn is_refresh_only(&self) -> bool {
        self.purpose != Purpose::Validate && self.harness().is_some_and(Harness::is_refresh_only)
    }

    pub(super) fn evaluator<'a>(&'a self, site: &'a Site) -> Evaluator<'a> {
        let evaluator = Evaluator::new(&self.runtime, site).lenient_if(self.graph().config.is_partial);
        let watching = self.request.watcher.as_ref().map(|watcher| watcher.at(site));
        match watching.or_else(|| self.harness()?.tracer()) {
            Some(tracer) if self.purpose != Purpose::Validate => evaluator.traced(tracer),
            _ => evaluator,
        }
    }

    /// Whether the module instance is overridden. An output then gets its given value, or null.
    pub(super) fn skip_overridden(&self, scope: ScopeId, item: Item) -> bool {
        let harness = self.harness().filter(|_| self.purpose != Purpose::Validate);
        let Some(outputs) = harness.and_then(|harness| harness.module_outputs(&self.scopes[scope].address)) else {
            return false;
        };
        if let Item::Output(position) = item {
            let output = &self.module_of(scope).outputs[position];
            let marks = if output.sensitive { Marks::SENSITIVE } else { Marks::NONE };
            self.fill(scope, item, Slot::Value(outputs.get_or_null(&output.name).clone().with_marks(marks)));
        }
        true
    }
}
