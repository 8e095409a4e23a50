//! Finding what a finished walk did with an address.

use simulate_value::Value;

use super::scope::{Site, Slot};
use super::{Change, Plan, Walk};
use crate::addr::{InstanceAddress, Key};
use crate::graph::{Binding, Item};

impl Walk {
    /// The instance's place for evaluating, its block's binding, and its value.
    fn instance(&self, address: &InstanceAddress) -> Option<(Site<'_>, &Binding, &Value)> {
        let scope = self.find_scope(&address.module)?;
        let item = Item::Resource(self.module_of(scope).resources.get_index_of(&address.resource)?);
        let Some(Slot::Resource { value, instances: Some(instances) }) = self.slot(scope, item) else { return None };
        let position = instances.binary_search_by(|instance| instance.key.cmp(&address.key)).ok()?;
        let object = match &address.key {
            Key::None => value,
            Key::Index(index) => value.elements().get(*index)?,
            Key::Name(name) => value.get(name)?,
        };
        let binding = self.graph().node(self.graph().id(self.scopes[scope].module, item)).binding.as_deref()?;
        Some((Site { repetition: &instances[position], ..self.site(scope) }, binding, object))
    }

    pub fn instance_site(&self, address: &InstanceAddress) -> Option<(Site<'_>, &Binding)> {
        self.instance(address).map(|(site, binding, _)| (site, binding))
    }

    pub fn object_of(&self, address: &InstanceAddress) -> Option<&Value> {
        self.instance(address).map(|(.., object)| object)
    }

    /// The change to the current object at `address`, if the walk has come to it.
    pub fn change_of(&self, address: &InstanceAddress) -> Option<Change> {
        let findings = self.findings.borrow();
        findings.changes.get(*findings.change_positions.get(address)?).cloned()
    }
}

impl Plan {
    pub(crate) fn change_at(&self, address: &InstanceAddress) -> Option<&Change> {
        let position = self.changes.partition_point(|change| change.address < *address);
        self.changes.get(position).filter(|change| change.address == *address && change.deposed.is_none())
    }
}
